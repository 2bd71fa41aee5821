// Every walk down the graph ends in base, which counts it. Each is made once on
// the GPU and once on the host.
#pragma once

#define RUN(name)    \
  void run_##name(); \
  run_##name()

void set_step(int step);
bool counts_agree();

#ifdef __CUDACC__
#define CALL(name)                        \
  __host__ __device__ void walk_##name(); \
  walk_##name()

void check(cudaError_t error);

struct Walker {
  __device__ virtual void walk() const;
};
#endif
