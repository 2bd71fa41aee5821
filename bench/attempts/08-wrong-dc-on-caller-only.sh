#!/usr/bin/env bash
# The student gave -dc only to the file that complained, which is wrong because the build now fails at the device link.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^main.o:/{n;s/ -c / -dc /}
EOF
