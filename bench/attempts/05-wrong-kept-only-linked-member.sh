#!/usr/bin/env bash
# The student removed the wrong member from the archive, which is wrong because the function is still undefined at the link.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^libcudautilities.a:/s/ CudaUtilities.o//
EOF
