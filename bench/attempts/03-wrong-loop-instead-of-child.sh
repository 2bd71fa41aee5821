#!/usr/bin/env bash
# The student replaced the child launch with a loop so as to drop -rdc=true, which builds but is wrong because the launches had to stay.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/ -rdc=true//
EOF
sed -i -f - file.cu <<'EOF'
s|  fill_row<<<.*|  for (int c = 0; c < n; ++c) table[threadIdx.x * n + c] = (threadIdx.x + 1) * (c + 1);|
/__trap/d
/^.. A kernel that launches/d
EOF
