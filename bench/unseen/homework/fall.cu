#include "fall.cuh"
#include "params.cuh"

__global__ void fallKernel(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = v[i] - gravity;
}

void drop(float* v, int n) {
  fallKernel<<<(n + 127) / 128, 128>>>(v, n);
}
