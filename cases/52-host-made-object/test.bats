load ../../tests/helpers
load ../../tests/claims

@test "broken: builds with no warning" {
  broken_builds_as_expected
}

@test "broken: the GPU program has no table for the class" {
  files_show_the_cause
}

@test "broken: the virtual call faults on the GPU" {
  broken_runs_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: amplifies the samples on the GPU" {
  fixed_runs_on_gpu
}

@test "an object that is passed by value faults too" {
  need gpu
  use broken
  sed -i 's/const Filter\* filter/Amplifier copy/; s/(on_device, samples/(on_host, samples/
    /^__global__/a const Filter* volatile filter = \&copy;' main.cu
  nvcc -std=c++17 -arch="$ARCH" -rdc=true main.cu filter.o -o app
  fails_with 'cudaDeviceSynchronize\(\): cudaError' ./app
}

@test "is_trivially_copyable refuses the class, and accepts it without virtual functions" {
  use broken
  printf '%s\n' '#include <type_traits>' '#include "filter.h"' \
    'static_assert(std::is_trivially_copyable_v<Amplifier>);' >guard.cpp
  local check=(g++ -std=c++17 -D__host__= -D__device__= -fsyntax-only guard.cpp)
  fails_with 'static.assert' "${check[@]}"
  sed -i '/virtual/d; s/ override//' filter.h
  silently "${check[@]}"
}
