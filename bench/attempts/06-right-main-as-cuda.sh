#!/usr/bin/env bash
# The student removed the per-library device links and made the program a separable CUDA target, which is right because one device link covers both libraries.
set -euo pipefail

mv main.cpp main.cu
sed -i -f - Makefile CMakeLists.txt <<'EOF'
s/main\.cpp/main.cu/
EOF
sed -i -f - CMakeLists.txt <<'EOF'
s/^set_target_properties.*RESOLVE.*/set_property(TARGET app PROPERTY CUDA_SEPARABLE_COMPILATION ON)/
EOF
