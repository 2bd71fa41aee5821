// This library also overrides a virtual function of base, and launches a kernel
// of another library from the device.
#include "graph.h"

__global__ void start_upper_left();
__host__ __device__ void walk_upper_left();
__host__ __device__ void walk_upper_right();

struct RightWalker : Walker {
  __device__ void walk() const override { walk_upper_right(); }
};

__global__ void start_top(bool right) {
  const Walker plain{};
  const RightWalker other{};
  const Walker* walker = right ? &other : &plain;
  walker->walk();
  start_upper_left<<<1, 1>>>();
  if (cudaGetLastError()) __trap();
}

void run_top() {
  start_top<<<1, 1>>>(true);
  check(cudaGetLastError());
  walk_upper_right();
  walk_upper_left();
  RUN(upper_left);
  RUN(upper_right);
}
