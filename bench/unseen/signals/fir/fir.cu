#include "fir.cuh"

__device__ float fir(const float* samples) {
  const volatile float* in = samples;
  float taps[48];
#pragma unroll
  for (int i = 0; i < 48; ++i) taps[i] = in[i];
  float sum = 0;
#pragma unroll
  for (int i = 47; i >= 0; --i) sum = sum * in[48] + taps[i];
  return sum;
}
