#!/usr/bin/env bash
# The student moved the template's body into the header and left clip.cu with only its include, which is right because the kernel's file can now instantiate it.
set -euo pipefail

sed -i '/^template/,$d' clip.cuh
sed -n '/^template/,$p' clip.cu >> clip.cuh
echo '#include "clip.cuh"' > clip.cu
