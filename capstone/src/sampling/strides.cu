#include "sampling/strides.h"

#include <cmath>

#include "sampling/sampler.h"
#include "support/cuda.h"

namespace tracer {

uint32_t host_strides[kStrideCount];
__constant__ uint32_t device_strides[kStrideCount];

static int prime_after(int number) {
  for (int candidate = number + 1;; ++candidate) {
    int divisor = 2;
    while (candidate % divisor != 0) ++divisor;
    if (divisor == candidate) return candidate;
  }
}

// The square root of a prime is irrational, so strides of that many turns never
// land in one place twice. They cover the circle more evenly than chance would.
void prepare_sampling(Processor where) {
  int prime = 1;
  for (uint32_t& entry : host_strides) {
    prime = prime_after(prime);
    entry = static_cast<uint32_t>(std::fmod(std::sqrt(prime), 1) * 0x1p32);
  }
  if (where == Processor::kGpu) {
    check(cudaMemcpyToSymbol(device_strides, host_strides, sizeof host_strides),
          "fill the table of strides");
  }
}

}  // namespace tracer
