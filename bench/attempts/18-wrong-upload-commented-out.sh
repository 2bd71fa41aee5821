#!/usr/bin/env bash
# The student moved the gain table to global memory and commented out its upload, which builds but is wrong because every gain is zero.
set -euo pipefail

sed -i -f - gain.cu <<'EOF'
s/^__constant__/__device__/
s|  CUDA_CHECK(cudaMemcpyToSymbol|  // not constant any more: CUDA_CHECK(cudaMemcpyToSymbol|
EOF
