#!/usr/bin/env bash
# The student moved the adding to a parallel kernel in the tail-launch stream, which is right because it starts after the child has finished.
set -euo pipefail

sed -i -f - dot.cu <<'EOF'
/^__global__ void dot/i __global__ void accumulate(const int* terms, int* sum) {\n  atomicAdd(sum, terms[threadIdx.x]);\n}\n
s/  if (cudaDeviceSynchronize.*/  accumulate<<<1, n, 0, cudaStreamTailLaunch>>>(terms, sum);/
s/  for (int i = 0.*/  if (cudaGetLastError() != cudaSuccess) __trap();/
EOF
