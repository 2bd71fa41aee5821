#include "counter.h"
#include "squares.h"

__device__ long long square(long long n) {
  return n * n;
}

__global__ void add_each_square() {
  add_to_total(square(blockIdx.x + 1));
}

const char* add_squares(int count) {
  if (count <= 0) return nullptr;
  add_each_square<<<count, 1>>>();
  const cudaError_t error = cudaGetLastError();
  return error ? cudaGetErrorString(error) : nullptr;
}
