#!/usr/bin/env bash
# The student dropped --use_fast_math and had the preview call __sinf itself, which is right because the forecast is exact and the preview keeps its fast sine.
set -euo pipefail

sed -i 's/ --use_fast_math//' Makefile
sed -i -e 's/= wave(values\[threadIdx.x\])/= 2 * __sinf(values[threadIdx.x])/' -e '/#include "wave.cuh"/d' preview.cu
