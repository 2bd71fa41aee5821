load ../../tests/helpers

need_the_namespace() { cuda_at_least 12.4 || skip "this Thrust has no architectures in its names"; }

@test "broken: the host link does not find the function" {
  broken_builds_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: turns the triangle on the GPU" {
  fixed_runs_on_gpu
}

@test "two CUDA files with different lists of architectures disagree too" {
  need_the_namespace
  use fixed
  nvcc -std=c++17 -arch="$OTHER_ARCH" -c rotate.cu
  fails_with "undefined .*rotate\(thrust::\w+_${ARCH#sm_}0(_NS)?::complex" \
    g++ main.o rotate.o -lcudart -o app
  echo "$output" >link.log
  run linklab diagnose link.log
  shows thrust-arch-namespace
  shows "rotate\.o .*$OTHER_ARCH"
}
