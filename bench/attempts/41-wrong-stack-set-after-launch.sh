#!/usr/bin/env bash
# The student silenced the warning and raised the stack limit only after the launch, which builds but is wrong because the kernel still runs on the small stack.
set -euo pipefail

sed -i '/^app:/{n;s/ -o / -Xnvlink=--suppress-stack-size-warning -o /}' Makefile
sed -i '/CUDA_CHECK_LAUNCH/a\  CUDA_CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 16 * 1024));' main.cu
