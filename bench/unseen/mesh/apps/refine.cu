#include "area.cuh"

__global__ void refine(float* v) {
  v[threadIdx.x] = geo::triangle_area(v[0]);
}

int main() {
  float* v;
  cudaMalloc(&v, 32 * sizeof(float));
  refine<<<1, 32>>>(v);
  return cudaDeviceSynchronize();
}
