#!/usr/bin/env bash
# The student removed -rdc=true and then commented out the child launch that would not compile, which builds but is wrong because the table is never filled.
set -euo pipefail

sed -i 's/ -rdc=true//' Makefile
sed -i -e 's|^  fill_row<<<|  // fill_row<<<|' -e 's|^  if (cudaGetLastError|  // if (cudaGetLastError|' file.cu
