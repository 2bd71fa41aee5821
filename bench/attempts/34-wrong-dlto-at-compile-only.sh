#!/usr/bin/env bash
# The student added -O3 and -dlto to the compiles but not to the link, which builds but is wrong because the call remains.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/ -dc / -O3 -dlto -dc /
EOF
