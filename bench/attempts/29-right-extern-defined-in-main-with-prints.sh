#!/usr/bin/env bash
# The student made the weights extern, defined them in main.cu and left a read-back and a kernel printf in, which is right because there is one variable that both files share.
set -euo pipefail

sed -i 's/^static __constant__/extern __constant__/' grey.cuh
sed -i -f - main.cu <<'EOF'
/^int main/i\
__constant__ float weights[3];\

/cudaMemcpyToSymbol/a\
  float back[3] = {};\
  CUDA_CHECK(cudaMemcpyFromSymbol(back, weights, sizeof back));\
  std::printf("DEBUG uploaded %f %f %f\\n", back[0], back[1], back[2]);
EOF
sed -i -f - grey.cu <<'EOF'
1i\
#include <cstdio>\

/const float3 p =/a\
  if (threadIdx.x == 0) printf("DEBUG kernel sees %f\\n", weights[0]);
EOF
