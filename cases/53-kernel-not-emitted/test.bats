load ../../tests/helpers
load ../../tests/claims

@test "broken: builds with no warning" {
  broken_builds_as_expected
}

@test "broken: the GPU code lacks the template kernel" {
  files_show_the_cause
}

@test "broken: the second launch is refused" {
  broken_runs_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: scales the table on the GPU" {
  fixed_runs_on_gpu
}

@test "-rdc=true does not bring the kernel back" {
  use broken
  device_code main.cu
  prints weigh_rows cuobjdump -symbols main.cubin
  lacks scale_each
}

@test "naming the kernel outside the #ifndef instantiates it in both passes" {
  use broken
  sed -i '/^#ifndef/i (void)scale_each<T>;' scale.cuh
  silently nvcc -std=c++17 -arch="$ARCH" -cubin main.cu
  prints 'STO_ENTRY +_Z10scale_eachIi' cuobjdump -symbols main.cubin
}

@test "with -O2 the stub is inlined, and the kernel is still missing" {
  use broken
  nvcc -std=c++17 -arch="$ARCH" -O2 -c main.cu
  prints weigh_rows nm main.o
  lacks scale_each
  prints weigh_rows cuobjdump -symbols main.o
  lacks scale_each
}
