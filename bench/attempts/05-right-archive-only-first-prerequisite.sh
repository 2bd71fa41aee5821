#!/usr/bin/env bash
# The student archived only the first prerequisite and left the unused prelink rule and an ar listing behind, which is right because the library now holds just the relocatable object.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/^\t$(AR) rcs $@ $^$/\t$(AR) rcs $@ $<\n\t$(AR) t $@/
EOF
