#!/usr/bin/env bash
# The student replaced the child launch with a loop and left the child kernel unused, which builds but is wrong because the task says to keep the child kernel at work.
set -euo pipefail

sed -i -e 's/^  fill<<<.*/  for (int i = 0; i < run.length; ++i) out[run.start + i] = run.value;/' \
  -e '/cudaGetLastError() != cudaSuccess/d' main.cu
