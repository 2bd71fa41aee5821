load ../../tests/helpers
load ../../tests/claims

# embed: builds the program again, around whatever module.cubin now holds.
embed() { g++ -std=c++17 main.cpp -lcudart -ldl -o app; }

@test "broken: builds with no warning" {
  broken_builds_as_expected
}

@test "broken: the module lacks the function that its kernel calls" {
  files_show_the_cause
}

@test "broken: the module loads, and its kernel is not found" {
  broken_runs_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: brightens the pixels on the GPU" {
  fixed_runs_on_gpu
}

@test "as PTX, the module is refused when it is loaded" {
  need gpu
  use broken
  nvcc -arch="$ARCH" -rdc=true -ptx kernel.cu -o module.cubin
  embed
  fails_with 'cuModuleLoadData: CUDA_ERROR_INVALID_PTX' ./app
}

@test "with eager loading, the cubin is refused when it is loaded" {
  need gpu
  use broken
  fails_with 'cuModuleLoadData: CUDA_ERROR_NOT_FOUND' env CUDA_MODULE_LOADING=EAGER ./app
}

@test "without -rdc=true, ptxas reports the missing function" {
  use broken
  fails_with "Unresolved extern function '_Z10tone_curvei'" nvcc -arch="$ARCH" -cubin kernel.cu
}

@test "a kernel without extern \"C\" is not found under its plain name" {
  need gpu
  use fixed
  sed -i 's/extern "C" //' kernel.cu
  device_code kernel.cu
  nvcc -arch="$ARCH" -dlink -cubin kernel.cubin tone.cubin -o module.cubin
  embed
  fails_with 'cuModuleGetFunction: CUDA_ERROR_NOT_FOUND' ./app
}
