#!/usr/bin/env bash
# The student wrapped the host link in a linker group, which is wrong because the device link still lacks the library and fails.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/main.o dlink.o -L. -lluhn/-L. -Wl,--start-group main.o dlink.o -lluhn -Wl,--end-group/
EOF
