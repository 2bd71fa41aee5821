#include "dsp/window.cuh"

__global__ void taper(float* v) {
  v[threadIdx.x] = dsp::hann(v[0]);
}

int main() {
  float* v;
  cudaMalloc(&v, 32 * sizeof(float));
  taper<<<1, 32>>>(v);
  return cudaDeviceSynchronize();
}
