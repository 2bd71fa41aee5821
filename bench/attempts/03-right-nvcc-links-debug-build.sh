#!/usr/bin/env bash
# The student let nvcc do the final link and left -g -G on, which is right because nvcc runs the missing device link.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^include /a\\nNVCCFLAGS += -g -G\nCXXFLAGS += -g -O0
/^app:/{n;s/.*/\t$(NVCC) $(NVCCFLAGS) -rdc=true -o app main.o file.o -lcudadevrt/}
EOF
