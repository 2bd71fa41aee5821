#!/usr/bin/env bash
# The student replaced OTHER_ARCH with ARCH, which builds but is wrong because it no longer runs on the GPU of the colleague.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/OTHER_ARCH/ARCH/g
EOF
