#!/usr/bin/env bash
# The student renamed calendar.cpp to calendar.cu and compiled it with nvcc, which is right because the function now has device code.
set -euo pipefail

mv calendar.cpp calendar.cu
sed -i -f - Makefile <<'EOF'
s/calendar\.cpp/calendar.cu/
s/$(CXX) $(CXXFLAGS) -c/$(NVCC) $(NVCCFLAGS) -rdc=true -c/
EOF
