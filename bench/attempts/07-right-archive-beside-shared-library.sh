#!/usr/bin/env bash
# The student kept building the shared library but gave both links a new static one, which is right because the function comes from the archive.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^dlink.o:/s/libcudautilities.so/libcudautilities_static.a/
/^app:/s/$/ libcudautilities_static.a/
s/-lcudautilities /-lcudautilities_static /
EOF
cat >>Makefile <<'EOF'

libcudautilities_static.a: CudaUtilities.o
	$(AR) crs $@ $^
EOF
