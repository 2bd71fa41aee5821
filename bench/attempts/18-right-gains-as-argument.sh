#!/usr/bin/env bash
# The student passed the gains to the kernel in ordinary device memory, which is right because both tables keep their size and only one is constant.
set -euo pipefail

sed -i -f - gain.cu <<'EOF'
/^__constant__/,+1d
s/scale(float\* image)/scale(float* image, const float* __restrict__ gain_table)/
s/  CUDA_CHECK(cudaMemcpyToSymbol.*/  lab::DeviceArray<float> table(gains);/
s/>>>(image)/>>>(image, table.data())/
EOF
