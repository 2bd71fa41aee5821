// Counts the rays that each processor traces.
#pragma once

#include "support/portable.h"

namespace tracer {

using RayCount = unsigned long long;

// Any thread may call this.
HOST_DEVICE void count_rays(RayCount rays);

// The total since the program started.
RayCount rays_counted(Processor where);

}  // namespace tracer
