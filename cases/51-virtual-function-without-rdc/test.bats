load ../../tests/helpers
load ../../tests/claims

@test "broken: ptxas cannot fill in the table of virtual functions" {
  broken_builds_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: measures both shapes on the GPU" {
  fixed_runs_on_gpu
}

@test "a device link without the file of the members lacks them" {
  use fixed
  fails_with "Undefined reference to '_ZNK6Square4areaEv'" nvcc -arch="$ARCH" -dlink main.o
}

@test "the file of the members needs -dc too" {
  use fixed
  nvcc -std=c++17 -arch="$ARCH" -c shape.cu
  fails_with "Undefined reference to '_ZNK6Square4areaEv'" nvcc -arch="$ARCH" -dlink main.o shape.o
}

@test "members that are defined in the header need no -dc" {
  use broken
  sed '/#include/d; s/^__device__/inline &/' shape.cu >>shape.h
  silently nvcc -std=c++17 -arch="$ARCH" -cubin main.cu
}

@test "a member that is not virtual gives Unresolved extern function" {
  use broken
  sed -i '/virtual/d; s/ override//' shape.h
  sed -i 's/shapes\[threadIdx.x % 2\]->/square./' main.cu
  fails_with "Unresolved extern function '_ZNK6Square4areaEv'" \
    nvcc -std=c++17 -arch="$ARCH" -cubin main.cu
}
