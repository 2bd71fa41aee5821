#include "payoff.cuh"

__global__ void simulate(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = options::call_payoff(v[i] * expf(0.2f));
}

void price(float* v, int n) {
  simulate<<<(n + 127) / 128, 128>>>(v, n);
}
