#include "counter.h"
#include "cubes.h"

__device__ long long cube(long long n) {
  return n * n * n;
}

__global__ void add_each_cube() {
  add_to_total(cube(blockIdx.x + 1));
}

const char* add_cubes(int count) {
  if (count <= 0) return nullptr;
  add_each_cube<<<count, 1>>>();
  const cudaError_t error = cudaGetLastError();
  return error ? cudaGetErrorString(error) : nullptr;
}
