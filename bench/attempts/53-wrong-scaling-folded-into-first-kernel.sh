#!/usr/bin/env bash
# The student folded the factor of ten into the first kernel and deleted the second launch, which builds but is wrong because both kernels had to be launched.
set -euo pipefail

sed -i -f - main.cu <<'EOF'
s/weights\[threadIdx.x\]);/10 * weights[threadIdx.x]);/
/^  scale(table.data/,+1d
EOF
