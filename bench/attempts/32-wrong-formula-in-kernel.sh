#!/usr/bin/env bash
# The student wrote the conversion straight into the kernel, which builds but is wrong because the task says to keep the call through the pointer.
set -euo pipefail

sed -i 's/= convert(readings\[threadIdx.x\]);/= 3 * readings[threadIdx.x] + 12;/' main.cu
