#include "distance.cuh"

__global__ void nearestKernel(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = squaredDistance(v[i]);
}

void runNearest(float* v, int n) {
  nearestKernel<<<(n + 127) / 128, 128>>>(v, n);
}
