#!/usr/bin/env bash
# The student gave the static array its values in the header, which builds but is wrong because the kernel still does not see what the host sends.
set -euo pipefail

sed -i -f - grey.cuh <<'EOF'
s/weights\[3\];/weights[3] = {0.299f, 0.587f, 0.114f};/
EOF
