#include <cuda_runtime.h>

void step(float* v, int n);

int main() {
  float* v = nullptr;
  cudaMalloc(&v, 256 * sizeof(float));
  step(v, 256);
  return cudaDeviceSynchronize();
}
