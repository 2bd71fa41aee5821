// The GPU makes two passes over a frame: all its pixels, then the noisy ones.
#pragma once

#include "render/job.h"

namespace tracer {

// A list in device memory, which the first pass fills.
struct NoisyPixels {
  int* numbers;
  unsigned* count;
};

void trace_on_gpu(const Job& job);

void start_second_pass(const Job& job, NoisyPixels noisy);

#ifdef __CUDACC__
__global__ void second_pass(Job job, NoisyPixels noisy);
#endif

}  // namespace tracer
