#!/usr/bin/env bash
# The student removed the wrong one of the archive's two members, which is wrong because the library now lacks the relocatable code and the link fails.
set -euo pipefail

sed -i 's/^libcudautilities.a:.*/libcudautilities.a: CudaUtilities.link.o/' Makefile
