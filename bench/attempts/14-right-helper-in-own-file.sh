#!/usr/bin/env bash
# The student left a declaration in the header and moved the helper into a new ring.cu, which is right because it is now defined once.
set -euo pipefail

sed -i '/^__device__/,$d' ring.cuh
echo '__device__ int wrap(int i, int n);' >> ring.cuh
cat > ring.cu <<'EOF'
#include "ring.cuh"

__device__ int wrap(int i, int n)
{
    return (i % n + n) % n;
}
EOF
sed -i 's/^app: main.o rotate.o/& ring.o/' Makefile
cat >> Makefile <<'EOF'

ring.o: ring.cu ring.cuh
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@
EOF
