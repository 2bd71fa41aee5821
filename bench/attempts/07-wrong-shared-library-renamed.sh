#!/usr/bin/env bash
# The student only renamed the shared library to end in .a, which is wrong because it is still made with -shared and the device link still fails.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/libcudautilities\.so/libcudautilities.a/
EOF
