#!/usr/bin/env bash
# The student wrapped the kernel's file in an include guard, which is wrong because a guard works within one compile and both objects still define the kernel.
set -euo pipefail

sed -i '1i #ifndef TRANSPOSE_CUDA_CU\n#define TRANSPOSE_CUDA_CU\n' transposeCUDA.cu
printf '\n#endif\n' >> transposeCUDA.cu
