load ../../tests/helpers
load ../../tests/claims

UNDEFINED="Undefined reference to '_ZN13CudaUtilities8cuCangleE7double2'"

@test "broken: nvlink cannot find a function that is in the .so" {
  broken_builds_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: finds the phases on the GPU" {
  fixed_runs_on_gpu
}

@test "nvlink skips the .so without a word, by -l or by path" {
  use broken
  fails_with "$UNDEFINED" nvcc -arch="$ARCH" -dlink main.o -L. -lcudautilities
  lacks cudautilities
  fails_with "$UNDEFINED" nvcc -arch="$ARCH" -dlink main.o libcudautilities.so
  lacks cudautilities
}

@test "a .so beside the archive hides it from -l, and the archive's path works" {
  use broken
  ar rcs libcudautilities.a CudaUtilities.o
  fails_with "$UNDEFINED" nvcc -arch="$ARCH" -dlink main.o -L. -lcudautilities
  silently nvcc -arch="$ARCH" -dlink main.o libcudautilities.a
}

@test "nvlink also skips a .so that has had no device link" {
  use broken
  g++ -shared CudaUtilities.o -o libunlinked.so
  prints ' U __cudaRegisterLinkedBinary_' nm libunlinked.so
  fails_with "$UNDEFINED" nvcc -arch="$ARCH" -dlink main.o libunlinked.so
}

# The lesson's way to keep the library shared.
link_library() { g++ -shared CudaUtilities.o -lcudart -o libcudautilities.so; }

# link_program DEVICE_CODE: the library's object, or an archive of it.
link_program() {
  nvcc -arch="$ARCH" -dlink main.o "$1" -o dlink.o &&
    g++ main.o dlink.o -L. -lcudautilities -lcudart -Wl,-rpath,"$PWD" -o app
}

@test "shared: the program links when its device link gets the object, or an archive" {
  use broken
  silently link_library
  ar rcs libdevice.a CudaUtilities.o
  for device_code in CudaUtilities.o libdevice.a; do
    silently link_program "$device_code"
    prints 'libcudautilities\.so => /' ldd -r app
    lacks 'undefined symbol'
  done
  prints _ZN13CudaUtilities8cuCangleE7double2 cuobjdump -symbols app
  run -0 nm app
  lacks ' T .*cuCangle'
}

@test "shared: the library cannot be loaded without a device link" {
  use broken
  link_library
  fails_with 'undefined symbol: __cudaRegisterLinkedBinary_\w*CudaUtilities_cu' \
    "$PYTHON" -c 'import ctypes; ctypes.CDLL("./libcudautilities.so")'
}

@test "shared: it is right on the GPU, and a replaced library changes nothing until a new link" {
  need gpu
  use broken
  # A module's id depends on its folder, so both versions are compiled in this one.
  nvcc -std=c++17 -arch="$ARCH" -Xcompiler -fPIC -dc CudaUtilities.cu
  link_library
  link_program CudaUtilities.o
  gives_right_answer app

  sed -i 's/return atan2(/return -atan2(/' CudaUtilities.cu
  nvcc -std=c++17 -arch="$ARCH" -Xcompiler -fPIC -dc CudaUtilities.cu
  link_library
  gives_right_answer app
  link_program CudaUtilities.o
  fails_with 'the phase of 10\+20i is -1\.107' ./app
}

@test "nvlink does not see a .so's device variable, nor from CUDA 13 does host code" {
  cd "$BATS_TEST_TMPDIR"
  echo '__device__ float gain;' >gain.cu
  echo 'extern __device__ float gain; __global__ void scale(float* x) { *x *= gain; }' >kernel.cu
  cat >host.cu <<'EOF'
extern __device__ float gain;
int main() { const float two = 2; return cudaMemcpyToSymbol(gain, &two, sizeof two); }
EOF
  nvcc -arch="$ARCH" -rdc=true -Xcompiler -fPIC -shared gain.cu -o libgain.so
  device_code kernel.cu
  fails_with "Undefined reference to 'gain'" nvcc -arch="$ARCH" -dlink kernel.cubin libgain.so
  if cuda_at_least 13.0; then
    fails_with "hidden symbol .gain' isn't defined" nvcc -arch="$ARCH" -rdc=true host.cu libgain.so
  else
    silently nvcc -arch="$ARCH" -rdc=true host.cu libgain.so
  fi
}

@test "the diagrams show these builds" {
  verify graphs
}
