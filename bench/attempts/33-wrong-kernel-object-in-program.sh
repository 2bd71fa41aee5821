#!/usr/bin/env bash
# The student linked audio.o straight into the program, which builds but is wrong because the kernel no longer runs from the shared library.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^app:/s/main.o/main.o audio.o/
s/$(CXX) $< -L./$(CXX) main.o audio.o -L./
EOF
