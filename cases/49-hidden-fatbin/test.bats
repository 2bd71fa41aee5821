load ../../tests/helpers

MISSING='(undefined reference to|undefined symbol:) .?__fatbinwrap_\w*color_cu'

link_program() { g++ main.o dlink.o ./libcolor.so -lcudart -o app "$@"; }

# link_library NAMES: links color.o with a version script that exports only these.
link_library() {
  echo "{ global: $1 local: *; };" >color.map
  g++ -shared color.o -Wl,--version-script=color.map -lcudart -o libcolor.so
}

@test "broken: the host link cannot find the library's fatbin wrapper" {
  broken_builds_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: turns colors to gray on the GPU" {
  fixed_runs_on_gpu
}

@test "the pragma exports the wrapper, and the helper stays hidden" {
  use fixed
  prints ' __fatbinwrap_\w*color_cu' nm -DC --defined-only libcolor.so
  lacks ' channel\('
}

@test "the same option on the device link hides the registration function" {
  use fixed
  nvcc -arch="$ARCH" -Xcompiler -fPIC,-fvisibility=hidden -dlink main.o color.o -o dlink.o
  fails_with 'hidden symbol .__cudaRegisterLinkedBinary.* is referenced by DSO' \
    link_program -fuse-ld=bfd
}

@test "a version script cannot export what the compiler hid" {
  use broken
  link_library '_Z10brightnessi; __fatbinwrap_*;'
  fails_with "$MISSING" link_program
}

@test "a version script can do the hiding instead, if it lists the wrapper" {
  use broken
  nvcc -std=c++17 -arch="$ARCH" -Xcompiler -fPIC -dc color.cu
  nvcc -arch="$ARCH" -Xcompiler -fPIC -dlink main.o color.o -o dlink.o
  link_library '_Z10brightnessi;'
  fails_with "$MISSING" link_program
  link_library '_Z10brightnessi; __fatbinwrap_*;'
  silently link_program
  prints ' brightness\(' nm -DC --defined-only libcolor.so
  lacks ' channel\('
  gives_right_answer app
}

@test "a library that has its own device link can hide the wrapper" {
  use broken
  nvcc -arch="$ARCH" -Xcompiler -fPIC -dlink color.o -o own.o
  silently g++ -shared color.o own.o -Wl,--no-undefined -lcudart -o libcolor.so
}

@test "in CUDA 12 the pragma exports a kernel's stub too, unless the kernel is static" {
  cd "$BATS_TEST_TMPDIR"
  cat >kernels.cu <<'END'
__global__ void open_kernel() {}
static __global__ void own_kernel() {}
void launch() { own_kernel<<<1, 1>>>(); }
#pragma GCC visibility push(default)
END
  nvcc -arch="$ARCH" -Xcompiler -fPIC,-fvisibility=hidden -dc kernels.cu
  g++ -shared kernels.o -o libkernels.so
  prints __fatbinwrap_ nm -DC --defined-only libkernels.so
  lacks ' own_kernel\('
  if cuda_at_least 13.0; then lacks ' open_kernel\('; else shows ' open_kernel\('; fi
}
