#!/usr/bin/env bash
# The student moved the weights and their upload into grey.cu and left a print of the values, which is right because the kernel reads the array that is written.
set -euo pipefail

sed -i -f - grey.cuh <<'EOF'
s/^static __constant__.*/cudaError_t set_weights(const float* w);/
EOF
sed -i -f - grey.cu <<'EOF'
/#include/a\\nstatic __constant__ float weights[3];\n\ncudaError_t set_weights(const float* w) {\n  return cudaMemcpyToSymbol(weights, w, 3 * sizeof(float));\n}
EOF
sed -i -f - main.cu <<'EOF'
s/cudaMemcpyToSymbol(weights, luma, sizeof luma)/set_weights(luma)/
EOF
sed -i -f - main.cu <<'EOF'
/set_weights/a\  printf("sent %f %f %f\\n", luma[0], luma[1], luma[2]);
EOF
