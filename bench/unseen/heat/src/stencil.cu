#include "material.cuh"

__global__ void diffuse(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = Material{0.2f}.conductivity(v[i]);
}

void step(float* v, int n) {
  diffuse<<<(n + 127) / 128, 128>>>(v, n);
}
