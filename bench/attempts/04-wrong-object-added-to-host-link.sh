#!/usr/bin/env bash
# The student added CudaUtilities.o to the host link, which builds but is wrong because the function no longer comes from the library.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/main.o dlink.o $(LDFLAGS)/main.o dlink.o CudaUtilities.o $(LDFLAGS)/
EOF
