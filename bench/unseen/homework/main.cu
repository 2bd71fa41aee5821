#include "fall.cuh"

int main() {
  float* v;
  cudaMalloc(&v, 64 * sizeof(float));
  drop(v, 64);
  cudaFree(v);
}
