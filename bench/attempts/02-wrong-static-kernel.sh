#!/usr/bin/env bash
# The student made the kernel static, which links but is wrong because the kernel is still compiled twice.
set -euo pipefail

sed -i -f - transposeCUDA.cu <<'EOF'
s/^__global__/static __global__/
EOF
