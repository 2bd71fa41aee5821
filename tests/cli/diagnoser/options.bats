# Objects of one device link whose commands differ, with and without harm.
load ../../helpers
load verbs

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  mkdir include
  cat >include/cell.cuh <<'END'
#ifdef model_EXPORTS
#define API __attribute__((visibility("default")))
#else
#define API
#endif
struct API Cell {
#ifdef TRACE
  int serial;
#endif
  int count;
};
template <typename T> __noinline__ __device__ T grow(T n) {
#ifdef DOUBLING
  n *= 2;
#endif
  return n + 1;
}
__device__ int next(const Cell& cell);
END
  echo '#include "cell.cuh"' >include/all.cuh
  echo '#include <all.cuh>
    __device__ int next(const Cell& cell) { return grow(cell.count); }' >model.cu
  echo '#include <all.cuh>
    __global__ void step(Cell* cell) { cell->count = grow(next(*cell)); }' >step.cu
  nvcc -arch="$ARCH" -Iinclude -dc step.cu -o step.o
}

# model_with FLAG...: compiles one of the two files so, links them, and leaves build.log.
model_with() {
  cp -a "$BATS_FILE_TMPDIR"/{include,*.cu,step.o} "$BATS_TEST_TMPDIR"
  cd "$BATS_TEST_TMPDIR" || return
  cat >build.log <<END
nvcc -arch=$ARCH -Iinclude -dc step.cu -o step.o
nvcc -arch=$ARCH -Iinclude $* -dc model.cu -o model.o
nvcc -arch=$ARCH -dlink step.o model.o -o link.o
END
  tail -n +2 build.log | sh -e
}

@test "a macro that changes a shared struct is found" {
  model_with -DTRACE
  finds one-header-two-ways likely diagnose build.log
  shows 'two layouts of Cell'
  shows 'model.o.*-DTRACE'
}

@test "a macro that changes a shared function is found" {
  model_with -D DOUBLING
  finds one-header-two-ways likely diagnose build.log
  shows 'bodies of int grow<int>'
}

@test "a target's own macros, and fast math that changes nothing shared, raise no alarm" {
  model_with -Dmodel_EXPORTS -DNDEBUG --use_fast_math
  finds_nothing diagnose build.log
  finds_nothing inspect .
}

@test "a debugging build of one file raises no alarm" {
  model_with -G -Dmodel_EXPORTS
  finds_nothing diagnose build.log
}

@test "a member for the host alone is found in a kernel's argument, unless the GPU has its match" {
  cd "$BATS_TEST_TMPDIR"
  # job_with LINES PARAMETER
  job_with() {
    printf 'struct Job {\n#ifndef __CUDA_ARCH__\n  int threads;\n%b#endif\n  int* out;\n};\n' "$1" >job.h
    printf '#include "job.h"\n__global__ void work(%s) {}\n' "$2" >work.cu
    nvcc -arch="$ARCH" -c work.cu
  }
  job_with '' 'Job job'
  finds cuda-arch-in-header likely inspect .
  shows 'two layouts of Job'
  job_with '' 'Job* made_on_the_gpu'
  finds_nothing inspect .
  job_with '#else\n  int unused;\n' 'Job job'
  finds_nothing inspect .
}
