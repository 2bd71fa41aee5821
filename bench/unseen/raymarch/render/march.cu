#include "shapes/sphere.cuh"

__global__ void march(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = Sphere{1}.distance(v[i]);
}

void render(float* v, int n) {
  march<<<(n + 127) / 128, 128>>>(v, n);
}
