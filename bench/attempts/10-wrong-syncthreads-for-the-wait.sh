#!/usr/bin/env bash
# The student swapped the removed call for __syncthreads and a fence, which builds but is wrong because neither waits for the child before the adding.
set -euo pipefail

sed -i 's/^  if (cudaDeviceSynchronize().*/  __syncthreads();\n  __threadfence();/' dot.cu
