#!/usr/bin/env bash
# The student replaced the wait with a fence and __syncthreads, which builds but is wrong because the adding races with the child.
set -euo pipefail

sed -i -f - dot.cu <<'EOF'
s/  if (cudaDeviceSynchronize.*/  __threadfence();\n  __syncthreads();/
EOF
