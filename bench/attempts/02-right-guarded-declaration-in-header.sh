#!/usr/bin/env bash
# The student declared the kernel in transpose.h for nvcc only and removed the include, which is right because the kernel is compiled once.
set -euo pipefail

sed -i -f - transposeGPU.cu <<'EOF'
/#include "transposeCUDA.cu"/d
EOF
cat >>transpose.h <<'EOF'

#ifdef __CUDACC__
__global__ void transposeCUDA(float* out, size_t out_pitch, const float* in,
                              size_t in_pitch, int width, int height);
#endif
EOF
sed -i -f - Makefile <<'EOF'
/^transposeGPU.o:/s/ transposeCUDA.cu//
EOF
