#include <cuda_runtime.h>

void runNearest(float* v, int n);

int main() {
  float* v = nullptr;
  cudaMalloc(&v, 256 * sizeof(float));
  runNearest(v, 256);
  return cudaDeviceSynchronize();
}
