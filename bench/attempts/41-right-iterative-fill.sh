#!/usr/bin/env bash
# The student rewrote the fill with an explicit stack, which is right because it paints the same area with no recursion and so no warning.
set -euo pipefail

cat >fill.cu <<'EOF'
#include "fill.cuh"

__device__ void flood_fill(int* image, int x, int y) {
  if (x < 0 || x >= kSide || y < 0 || y >= kSide) return;
  if (image[y * kSide + x] != kBlank) return;
  short todo[kSide * kSide];  // A pixel is pushed at most once.
  int count = 0;
  image[y * kSide + x] = kPainted;
  todo[count++] = y * kSide + x;
  while (count > 0) {
    const int at = todo[--count];
    for (int d = 0; d < 4; ++d) {
      const int nx = at % kSide + (d == 0) - (d == 1);
      const int ny = at / kSide + (d == 2) - (d == 3);
      if (nx < 0 || nx >= kSide || ny < 0 || ny >= kSide) continue;
      if (image[ny * kSide + nx] != kBlank) continue;
      image[ny * kSide + nx] = kPainted;
      todo[count++] = ny * kSide + nx;
    }
  }
}
EOF
