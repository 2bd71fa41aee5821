#include "portable.h"

__global__ void copy_kernel(float* v) {
  v[threadIdx.x] = checksum(v[32 - threadIdx.x]);
}

int main() {
  float* v;
  cudaMalloc(&v, 32 * sizeof(float));
  copy_kernel<<<1, 32>>>(v);
  return cudaDeviceSynchronize();
}
