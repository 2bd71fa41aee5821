#include "rng/xorshift.h"

__global__ void wander(unsigned* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = next_random(v[i]);
}

void move_agents(unsigned* v, int n) {
  wander<<<(n + 127) / 128, 128>>>(v, n);
}
