#!/usr/bin/env bash
# The student named the library again after the objects and left an nm command in the recipe, which is right because the second mention supplies the function.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^app:/a\\tnm -C libcudautilities.a | grep cuCangle
s/main.o dlink.o $(LDFLAGS)/main.o dlink.o -lcudautilities $(LDFLAGS)/
EOF
