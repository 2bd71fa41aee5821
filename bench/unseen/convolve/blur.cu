#include "mask.cuh"

__global__ void blur_kernel(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = v[i] * mask[i % 9];
}

void blur(float* v, int n) {
  blur_kernel<<<(n + 127) / 128, 128>>>(v, n);
}
