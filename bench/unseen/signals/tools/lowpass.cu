#include "dsp/window.cuh"
#include "fir/fir.cuh"

__global__ void lowpass(float* v) {
  v[threadIdx.x] = dsp::hann(fir(v));
}

int main() {
  float* v;
  cudaMalloc(&v, 32 * sizeof(float));
  lowpass<<<1, 32>>>(v);
  return cudaDeviceSynchronize();
}
