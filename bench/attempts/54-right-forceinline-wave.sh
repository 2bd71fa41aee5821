#!/usr/bin/env bash
# The student changed __noinline__ to __forceinline__, which is right because each kernel gets the sine that its own file was compiled with.
set -euo pipefail

sed -i -f - wave.cuh <<'EOF'
s/__noinline__/__forceinline__/
EOF
