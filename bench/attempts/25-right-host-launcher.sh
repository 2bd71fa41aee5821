#!/usr/bin/env bash
# The student launched the kernel from a host function in the file that instantiates it, which is right because no stub is needed across files.
set -euo pipefail

cat >>reverse.cuh <<'EOF'

void launch_reverse(int* values, int n);
EOF
cat >>reverse.cu <<'EOF'

void launch_reverse(int* values, int n) {
  reverse<int><<<1, n / 2>>>(values, n);
}
EOF
sed -i -f - main.cu <<'EOF'
s|reverse<<<1, n / 2>>>|launch_reverse|
EOF
