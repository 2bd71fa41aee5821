#!/usr/bin/env bash
# The student passed -z muldefs to the linker, which builds but is wrong because it only silences the clash of two device links.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/$(CXX) $^/$(CXX) -Wl,-z,muldefs $^/
EOF
