#include "gamma.cuh"

__global__ void linearize_kernel(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = to_linear(v[i]);
}

extern "C" void linearize(float* v, int n) {
  linearize_kernel<<<(n + 127) / 128, 128>>>(v, n);
}
