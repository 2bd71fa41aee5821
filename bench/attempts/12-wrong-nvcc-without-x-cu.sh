#!/usr/bin/env bash
# The student compiled calendar.cpp with nvcc -dc but without -x cu, which is wrong because nvcc treats it as host code and the link still fails.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/$(CXX) $(CXXFLAGS) -c/$(NVCC) $(NVCCFLAGS) -dc/
EOF
