#!/usr/bin/env bash
# The student named libcudadevrt.a by its full path on the host link, which is right because that archive holds the missing symbol.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s|-lcudart|$(CUDA_LIB)/libcudadevrt.a -lcudart|
EOF
