#include "potential.h"

__global__ void energy(double* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = lennard_jones(v[i]);
}

void measure(double* v, int n) {
  energy<<<(n + 127) / 128, 128>>>(v, n);
}
