#!/usr/bin/env bash
# The student replaced the include with a prototype and left a debugging print, which is right because the kernel is compiled once.
set -euo pipefail

sed -i -f - transposeGPU.cu <<'EOF'
s|#include "transposeCUDA.cu"|// #include "transposeCUDA.cu"\nextern __global__ void transposeCUDA(float*, size_t, const float*, size_t, int, int);|
/const dim3 grid/a\  printf("grid %u x %u, pitches %zu and %zu\\n", grid.x, grid.y, in_pitch, out_pitch);
EOF
