#!/usr/bin/env bash
# The student moved the gains to allocated device memory but kept sizeof on what is now a pointer, which builds but is wrong because only two gains are uploaded.
set -euo pipefail

sed -i -f - gain.cu <<'EOF'
/^__constant__/,+1d
s/scale(float\* image)/scale(float* image, const float* gain_table)/
/cudaMemcpyToSymbol/c\
  float* gain_table;\
  CUDA_CHECK(cudaMalloc(&gain_table, pixels * sizeof(float)));\
  CUDA_CHECK(cudaMemcpy(gain_table, gains.data(), sizeof gain_table, cudaMemcpyHostToDevice));
s/>>>(image);/>>>(image, gain_table);/
/CUDA_CHECK_LAUNCH/a\
  CUDA_CHECK(cudaFree(gain_table));
EOF
