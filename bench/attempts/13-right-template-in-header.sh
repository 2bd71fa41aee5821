#!/usr/bin/env bash
# The student moved the template into its header and deleted clip.cu, which is right because main.cu can now instantiate it.
set -euo pipefail

sed -i '/^template/,$d' clip.cuh
sed -n '/^template/,$p' clip.cu >>clip.cuh
rm clip.cu
sed -i -f - Makefile <<'EOF'
/^clip.o:/,+2d
s/ clip.o//
EOF
