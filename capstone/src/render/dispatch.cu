// The size of the second pass is known only on the GPU, so it is launched from
// there. The host need not wait for the first pass and fetch the count.
#include <cstdio>

#include "render/passes.h"

namespace tracer {

__global__ void dispatch(Job job, NoisyPixels noisy) {
  if (*noisy.count == 0) return;
  second_pass<<<blocks_for(*noisy.count), kBlockSize>>>(job, noisy);
  if (const cudaError_t error = cudaGetLastError()) {
    printf("cannot start the second pass: %s\n", cudaGetErrorString(error));
    __trap();
  }
}

void start_second_pass(const Job& job, NoisyPixels noisy) {
  dispatch<<<1, 1>>>(job, noisy);
}

}  // namespace tracer
