// A launch from the device needs a device link. So in the whole program, the
// host fetches the count and makes the same launch as render/dispatch.cu.
#include "render/passes.h"

namespace tracer {

void start_second_pass(const Job& job, NoisyPixels noisy) {
  unsigned count = 0;
  check(cudaMemcpy(&count, noisy.count, sizeof count, cudaMemcpyDeviceToHost),
        "count the noisy pixels");
  if (count > 0) second_pass<<<blocks_for(count), kBlockSize>>>(job, noisy);
}

}  // namespace tracer
