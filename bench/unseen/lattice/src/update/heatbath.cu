#include "su2/algebra.cuh"

__global__ void heatbath(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 1 - su2::trace(v[i]);
}

void sweep(float* v, int n) {
  heatbath<<<(n + 127) / 128, 128>>>(v, n);
}
