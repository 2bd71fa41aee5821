#!/usr/bin/env bash
# The student copy-constructs the uploaded object again in a set-up kernel, which is right because the new object gets the GPU's virtual table and the call stays virtual.
set -euo pipefail

sed -i -f - main.cu <<'EOF'
1i\
#include <new>\

/^int main/i\
__global__ void rebuild(Amplifier* object) {\
  const Amplifier copy(*object);\
  new (object) Amplifier(copy);\
}\

/cudaMemcpy(on_device/a\
  rebuild<<<1, 1>>>(on_device);\
  CUDA_CHECK_LAUNCH();
EOF
