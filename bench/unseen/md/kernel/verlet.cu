#include "potential.h"

__global__ void verlet(double* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = v[i] + lennard_jones(v[i]);
}

void integrate(double* v, int n) {
  verlet<<<(n + 127) / 128, 128>>>(v, n);
}
