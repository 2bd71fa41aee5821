#!/usr/bin/env bash
# The student gave the two kernels different names, which is right because neither library can now take the kernel of the other.
set -euo pipefail

sed -i -f - lengths.cu <<'EOF'
s/scale/scale_lengths/
EOF
sed -i -f - times.cu <<'EOF'
s/scale/scale_times/
EOF
