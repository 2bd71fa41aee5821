#!/usr/bin/env bash
# The student declared the kernel in transpose.h behind __CUDACC__ and dropped the include of the .cu file, which is right because the kernel is now defined once.
set -euo pipefail

sed -i '/#include "transposeCUDA.cu"/d' transposeGPU.cu
cat >> transpose.h <<'EOF'

#ifdef __CUDACC__
extern __global__ void transposeCUDA(float*, size_t, const float*, size_t, int, int);
#endif
EOF
sed -i '/^transposeGPU.o:/s/ transposeCUDA.cu//' Makefile
