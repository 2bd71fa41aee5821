#include "su2/algebra.cuh"

__global__ void plaquette(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = su2::trace(v[i]);
}

void measure_plaquette(float* v, int n) {
  plaquette<<<(n + 127) / 128, 128>>>(v, n);
}
