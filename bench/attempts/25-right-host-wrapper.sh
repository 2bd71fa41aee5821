#!/usr/bin/env bash
# The student launches the kernel from a host wrapper in the file that defines it, which is right because the launch and the instantiation are now in one file.
set -euo pipefail

cat > reverse.cuh <<'EOF'
#pragma once

// Reverses n values in device memory, in place.
void launch_reverse(int* values, int n);
EOF
cat >> reverse.cu <<'EOF'

void launch_reverse(int* values, int n) {
  reverse<int><<<1, n / 2>>>(values, n);
}
EOF
sed -i 's|reverse<<<1, n / 2>>>(|launch_reverse(|' main.cu
