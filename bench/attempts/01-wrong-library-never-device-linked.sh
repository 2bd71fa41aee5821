#!/usr/bin/env bash
# The student took the device link out of the archive without giving the archive to the other one, which is wrong because the link now fails on an undefined name.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^filters_dlink.o:/,+2d
s/ filters_dlink.o//
EOF
