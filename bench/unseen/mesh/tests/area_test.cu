#include "area.cuh"

__global__ void check(float* v) {
  v[threadIdx.x] = geo::triangle_area(1);
}

int main() {
  float* v;
  cudaMalloc(&v, 32 * sizeof(float));
  check<<<1, 32>>>(v);
  return cudaDeviceSynchronize();
}
