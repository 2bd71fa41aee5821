#!/usr/bin/env bash
# The student put each library's kernel in a namespace of its own, which is right because the two kernels no longer share a symbol.
set -euo pipefail

for unit in lengths times; do
  sed -i -e "s/^__global__/namespace ${unit}_impl {\n&/" \
    -e "/^  values\[threadIdx/{n;s|.*|}\n}  // namespace ${unit}_impl|}" \
    -e "s/^  scale<<</  ${unit}_impl::scale<<</" "$unit.cu"
done
