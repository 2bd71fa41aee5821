#!/usr/bin/env bash
# The student left a declaration in the header and defined wrap in a new ring.cu, which is right because it is now defined once.
set -euo pipefail

sed -i -f - ring.cuh <<'EOF'
/^__device__/,$c __device__ int wrap(int i, int n);
EOF
cat >ring.cu <<'EOF'
#include "ring.cuh"

__device__ int wrap(int i, int n) {
  int r = i % n;
  return r < 0 ? r + n : r;
}
EOF
sed -i -f - Makefile <<'EOF'
/^app:/s/$/ ring.o/
EOF
cat >>Makefile <<'EOF'

ring.o: ring.cu ring.cuh
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@
EOF
