#!/usr/bin/env bash
# The student defined a second gravity in main.cu, which builds but is wrong because the constant in physics.cu is no longer used.
set -euo pipefail

sed -i -f - main.cu <<'EOF'
s/^extern __constant__.*/static __constant__ float gravity = 9.81f;/
EOF
