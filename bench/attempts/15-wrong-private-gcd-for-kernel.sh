#!/usr/bin/env bash
# The student raised the program to ARCH but kept a private copy of gcd for the kernel, which builds but is wrong because the kernel bypasses the library.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/$(OLD_ARCH)/$(ARCH)/
EOF
sed -i -f - main.cu <<'EOF'
/^.. Puts 1/i __device__ int my_gcd(int a, int b) {\n  while (b) {\n    int t = a % b;\n    a = b;\n    b = t;\n  }\n  return a;\n}\n
s/gcd(threadIdx/my_gcd(threadIdx/
EOF
