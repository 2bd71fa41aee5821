// The table behind Sampler. Each processor has a copy, and the host fills both.
#pragma once

#include <cstdint>

#include "support/portable.h"

namespace tracer {

constexpr int kStrideCount = 64;

extern uint32_t host_strides[kStrideCount];
extern __constant__ uint32_t device_strides[kStrideCount];

HOST_DEVICE inline uint32_t stride(int choice) {
#ifdef __CUDA_ARCH__
  return device_strides[choice];
#else
  return host_strides[choice];
#endif
}

}  // namespace tracer
