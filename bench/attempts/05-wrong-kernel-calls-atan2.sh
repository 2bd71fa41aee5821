#!/usr/bin/env bash
# The student replaced the library call in the kernel with atan2, which builds but is wrong because it bypasses the library instead of linking to it.
set -euo pipefail

sed -i 's/^  phases\[threadIdx.x\] = .*/  const cuDoubleComplex z = numbers[threadIdx.x];\n  phases[threadIdx.x] = atan2(z.y, z.x);/' main.cu
