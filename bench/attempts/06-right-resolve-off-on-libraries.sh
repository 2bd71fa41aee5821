#!/usr/bin/env bash
# The student turned symbol resolution off for the libraries and on for the program, which is right because one device link now covers two separate libraries.
set -euo pipefail

sed -i 's/CUDA_RESOLVE_DEVICE_SYMBOLS ON/CUDA_RESOLVE_DEVICE_SYMBOLS OFF/' CMakeLists.txt
cat >> CMakeLists.txt <<'EOF'
set_property(TARGET app PROPERTY CUDA_SEPARABLE_COMPILATION TRUE)
set_property(TARGET app PROPERTY CUDA_RESOLVE_DEVICE_SYMBOLS TRUE)
set(CMAKE_VERBOSE_MAKEFILE ON)
EOF
