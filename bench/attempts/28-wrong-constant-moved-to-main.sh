#!/usr/bin/env bash
# The student defined gravity in main.cu and stopped linking physics.o, which builds but is wrong because the constant must stay in its own file.
set -euo pipefail

sed -i 's/^extern __constant__ float gravity;.*/__constant__ float gravity = 9.81f;/' main.cu
sed -i 's/ physics.o//' Makefile
