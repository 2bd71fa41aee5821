#!/usr/bin/env bash
# The student called atan2 in the kernel, which builds but is wrong because the library is bypassed.
set -euo pipefail

sed -i -f - main.cu <<'EOF'
s|  phases\[threadIdx.x\] = .*|  const cuDoubleComplex z = numbers[threadIdx.x];\n  phases[threadIdx.x] = atan2(cuCimag(z), cuCreal(z));|
EOF
