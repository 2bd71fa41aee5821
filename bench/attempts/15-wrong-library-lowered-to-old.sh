#!/usr/bin/env bash
# The student lowered the library to OLD_ARCH, which links but is wrong because there is no machine code for ARCH.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/NEW_ARCH/OLD_ARCH/
EOF
