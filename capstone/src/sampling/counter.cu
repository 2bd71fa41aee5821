#include "sampling/counter.h"

#include <atomic>

#include "support/cuda.h"

namespace tracer {

std::atomic<RayCount> host_rays;
__device__ RayCount device_rays;

HOST_DEVICE void count_rays(RayCount rays) {
#ifdef __CUDA_ARCH__
  atomicAdd(&device_rays, rays);
#else
  host_rays += rays;
#endif
}

RayCount rays_counted(Processor where) {
  if (where == Processor::kHost) return host_rays;
  RayCount rays = 0;
  check(cudaMemcpyFromSymbol(&rays, device_rays, sizeof rays),
        "read the count of rays");
  return rays;
}

}  // namespace tracer
