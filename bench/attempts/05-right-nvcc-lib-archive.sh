#!/usr/bin/env bash
# The student made the archive with nvcc -lib from the plain object alone, which is right because the only device link now finds the function in it.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^CudaUtilities.link.o:/,+1s/^/# /
/^libcudautilities.a:/s/ CudaUtilities.link.o//
s/$(AR) rcs $@ $^/$(NVCC) $(NVCCFLAGS) -lib $^ -o $@/
EOF
