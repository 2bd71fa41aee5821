#!/usr/bin/env bash
# The student moved the weights into grey.cu and uploads them through a setter in that file, which is right because the upload and the kernel now use one variable.
set -euo pipefail

sed -i 's/^static __constant__.*/cudaError_t set_weights(const float* rgb);/' grey.cuh
sed -i -f - grey.cu <<'EOF'
/^__global__/i\
static __constant__ float weights[3];\
\
cudaError_t set_weights(const float* rgb) {\
  return cudaMemcpyToSymbol(weights, rgb, 3 * sizeof(float));\
}\

EOF
sed -i 's/cudaMemcpyToSymbol(weights, luma, sizeof luma)/set_weights(luma)/' main.cu
