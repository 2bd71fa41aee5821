#include "counter.h"

__device__ unsigned long long total;

__device__ void add_to_total(long long amount) {
  atomicAdd(&total, static_cast<unsigned long long>(amount));
}

const char* take_total(long long* result) {
  const unsigned long long zero = 0;
  cudaError_t error = cudaMemcpyFromSymbol(result, total, sizeof total);
  if (!error) error = cudaMemcpyToSymbol(total, &zero, sizeof total);
  return error ? cudaGetErrorString(error) : nullptr;
}
