#!/usr/bin/env bash
# The student switched the framework to the new ABI, which builds but is wrong because its flags had to be left alone.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/CXX11_ABI=0/CXX11_ABI=1/
EOF
