#include "rng/xorshift.h"

__global__ void spawn(unsigned* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = next_random(i);
}

void spawn_agents(unsigned* v, int n) {
  spawn<<<(n + 127) / 128, 128>>>(v, n);
}
