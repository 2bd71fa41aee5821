#!/usr/bin/env bash
# The student moved the adding into a parallel kernel launched after the child in the same device stream, which is right because launches in one stream run in order.
set -euo pipefail

sed -i -f - dot.cu <<'EOF'
/^__global__ void dot(/i\
__global__ void accumulate(const int* terms, int* sum) {\
  atomicAdd(sum, terms[threadIdx.x]);\
}\

s|^  if (cudaDeviceSynchronize().*|  // Same stream as multiply, so it runs after it.\n  accumulate<<<1, n>>>(terms, sum);|
s|^  for (int i = 0.*|  if (cudaGetLastError() != cudaSuccess) __trap();|
EOF
