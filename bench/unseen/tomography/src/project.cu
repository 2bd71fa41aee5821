#include "angles.cuh"
#include "sinc.cuh"

__global__ void forward(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = fastmath::sinc(radians(v[i]));
}

void project(float* v, int n) {
  forward<<<(n + 127) / 128, 128>>>(v, n);
}
