#include <cstdio>
#include <cstdlib>

#include "graph.h"

__constant__ int device_step;
__device__ int device_count;
int host_step, host_count;

__host__ __device__ void walk_base() {
#ifdef __CUDA_ARCH__
  atomicAdd(&device_count, device_step);
#else
  host_count += host_step;
#endif
}

__device__ void Walker::walk() const {
  walk_base();
}

void check(cudaError_t error) {
  if (!error) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::exit(2);
}

void set_step(int step) {
  host_step = step;
  check(cudaMemcpyToSymbol(device_step, &step, sizeof step));
}

bool counts_agree() {
  int count;
  check(cudaMemcpyFromSymbol(&count, device_count, sizeof count));
  std::printf("device %d, host %d\n", count, host_count);
  return count == host_count;
}
