#include "eos/ideal_gas.cuh"
#include "limiter/minmod.cuh"

__global__ void flux(double* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = minmod(IdealGas{1.4}.pressure(v[i]));
}

void advance(double* v, int n) {
  flux<<<(n + 127) / 128, 128>>>(v, n);
}
