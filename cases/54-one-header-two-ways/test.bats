load ../../tests/helpers
load ../../tests/claims

# wave_in INPUT...: the size of the machine code that a device link of these has for wave<float>.
wave_in() {
  nvcc -arch="$ARCH" -dlink -cubin "$@" -o linked.cubin
  readelf -SW linked.cubin | grep -F ' .text._Z4waveIfET_S0_' | sed 's/.*PROGBITS//' | awk '{print $3}'
}

# Enters a folder with two objects, of which one was compiled with -DDEBUG.
two_layouts() {
  cd "$BATS_TEST_TMPDIR" || return
  cat >buoy.cuh <<'END'
struct Buoy {
#ifdef DEBUG
  int serial;
#endif
  int height;
  int period;
};
__device__ int height_of(const Buoy& buoy);
END
  cat >buoy.cu <<'END'
#include "buoy.cuh"
__device__ int height_of(const Buoy& buoy) { return buoy.height; }
END
  cat >survey.cu <<'END'
#include "buoy.cuh"
#include "lab.h"
__global__ void survey(int* height) { *height = height_of(Buoy{2, 9}); }
int main() {
  lab::require_gpu();
  lab::DeviceArray<int> height(1);
  survey<<<1, 1>>>(height.data());
  CUDA_CHECK_LAUNCH();
  return lab::compare("height", height.to_host(), {2});
}
END
  compile_once buoy.o -arch="$ARCH" -DDEBUG -dc buoy.cu
  compile_once survey.o -arch="$ARCH" -I"$ROOT/include" -dc survey.cu
  silently nvcc -arch="$ARCH" survey.o buoy.o -o app
}

@test "broken: builds with no warning" {
  broken_builds_as_expected
}

@test "broken: two objects give one function different bodies" {
  files_show_the_cause
}

@test "broken: the exact kernel gets the fast sine on the GPU" {
  broken_runs_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: both kernels are right on the GPU" {
  fixed_runs_on_gpu
}

@test "the order of the objects decides which body is kept" {
  use broken
  [[ $(wave_in preview.o) != "$(wave_in main.o)" ]]
  [[ $(wave_in preview.o main.o) == "$(wave_in preview.o)" ]]
  [[ $(wave_in main.o preview.o) == "$(wave_in main.o)" ]]
}

@test "the diagnoser finds it without the commands too, in either order" {
  use broken
  silently nvcc -arch="$ARCH" main.o preview.o -o app
  fails_with 'preview\.o +compiled it with fast math' linklab inspect .
}

@test "the other order hides the fault on the GPU" {
  need gpu
  use broken
  silently nvcc -arch="$ARCH" main.o preview.o -o app
  gives_right_answer app
}

@test "a macro that changes a struct links with no warning" {
  two_layouts
}

@test "with two layouts, a function reads the wrong member on the GPU" {
  need gpu
  two_layouts
  fails_with 'WRONG: height\[0\] is 9, expected 2' ./app
}

@test "with -G, both files share the library's sine, although wave is static" {
  use fixed
  nvcc -std=c++17 -arch="$ARCH" -G --use_fast_math -rdc=true -ptx preview.cu
  prints '^\.weak \.func .*_ZSt3sinf' cat preview.ptx
}
