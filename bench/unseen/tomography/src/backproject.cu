#include "angles.cuh"

__global__ void backward(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = __cosf(radians(v[i]));
}

void backproject(float* v, int n) {
  backward<<<(n + 127) / 128, 128>>>(v, n);
}
