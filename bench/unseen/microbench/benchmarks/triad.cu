#include "portable.h"

__global__ void triad_kernel(float* v) {
  v[threadIdx.x] = checksum(v[0] + 3 * v[1]);
}

int main() {
  float* v;
  cudaMalloc(&v, 32 * sizeof(float));
  triad_kernel<<<1, 32>>>(v);
  return cudaDeviceSynchronize();
}
