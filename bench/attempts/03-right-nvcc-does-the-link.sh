#!/usr/bin/env bash
# The student let nvcc do the last link and left a progress message in main, which is right because nvcc runs the missing device link itself.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^app:/{n;s/.*/\t$(NVCC) $(NVCCFLAGS) -rdc=true main.o file.o -o app -lcudadevrt/}
EOF
sed -i '/^  fill_times_table(/i\  std::printf("calling fill_times_table with n = %d\\n", n);' main.cpp
