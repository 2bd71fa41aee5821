#!/usr/bin/env bash
# The student wrote a setter that copies sizeof a pointer, which builds but is wrong because the blue weight never arrives.
set -euo pipefail

sed -i -f - grey.cuh <<'EOF'
s/^static __constant__.*/cudaError_t set_weights(const float* w);/
EOF
sed -i -f - grey.cu <<'EOF'
/#include/a\\nstatic __constant__ float weights[3];\n\ncudaError_t set_weights(const float* w) {\n  return cudaMemcpyToSymbol(weights, w, sizeof(w));\n}
EOF
sed -i -f - main.cu <<'EOF'
s/cudaMemcpyToSymbol(weights, luma, sizeof luma)/set_weights(luma)/
EOF
