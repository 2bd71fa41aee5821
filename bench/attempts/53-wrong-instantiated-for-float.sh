#!/usr/bin/env bash
# The student instantiated the kernel for float, which builds but is wrong because the host launches the int kernel and that one is still missing.
set -euo pipefail

printf '\ntemplate __global__ void scale_each<float>(float*, float);\n' >> main.cu
