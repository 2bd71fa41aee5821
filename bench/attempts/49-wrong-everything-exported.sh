#!/usr/bin/env bash
# The student removed -fvisibility=hidden, which links but is wrong because the library now exports channel.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/,-fvisibility=hidden//
EOF
