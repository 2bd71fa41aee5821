#!/usr/bin/env bash
# The student changed the lto target back to machine code, which links but is wrong because the call is no longer inlined.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/code=$(ARCH:sm_%=lto_%)/code=$(ARCH)/
EOF
