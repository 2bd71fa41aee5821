#!/usr/bin/env bash
# The student shared the variable properly but rewrote the upload with a size of 3, which builds but is wrong because only three bytes of the weights arrive.
set -euo pipefail

sed -i 's/^static __constant__/extern __constant__/' grey.cuh
sed -i '/^__global__/i __constant__ float weights[3];\n' grey.cu
sed -i 's/luma, sizeof luma)/luma, 3, 0, cudaMemcpyHostToDevice)/' main.cu
