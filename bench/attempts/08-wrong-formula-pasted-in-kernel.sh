#!/usr/bin/env bash
# The student pasted the formula into the kernel, which builds but is wrong because the function in colour.cu is no longer called.
set -euo pipefail

sed -i -f - main.cu <<'EOF'
s|  grey\[threadIdx.x\] = brightness.*|  const uchar3 p = pixels[threadIdx.x];\n  grey[threadIdx.x] = (299 * p.x + 587 * p.y + 114 * p.z) / 1000;|
EOF
