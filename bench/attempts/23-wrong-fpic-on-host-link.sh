#!/usr/bin/env bash
# The student added -fPIC to the command that links the library, which is wrong because dlink.o is unchanged and the link still fails.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/-shared/-fPIC -shared/
EOF
