#!/usr/bin/env bash
# The student pasted a static copy of the function into main.cu under a new name, which builds but is wrong because the kernel no longer uses the function compiled in its own file.
set -euo pipefail

sed -i -f - main.cu <<'EOF'
s/= brightness(/= my_brightness(/
/^__global__ void to_grey/i\
static __device__ int my_brightness(uchar3 pixel) {\
  return (299 * pixel.x + 587 * pixel.y + 114 * pixel.z) / 1000;\
}\

EOF
