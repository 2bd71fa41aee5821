#!/usr/bin/env bash
# The student silenced the warning and raised the heap limit in place of the stack limit, which builds but is wrong because the stack still overflows.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
s/$(NVCCFLAGS) $^/$(NVCCFLAGS) -Xnvlink=--suppress-stack-size-warning $^/
EOF
sed -i -f - main.cu <<'EOF'
/require_gpu/a\  CUDA_CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
EOF
