// The numbers that decide where each path goes. They look random, but they are
// the same in every run and on both processors, so pictures can be compared.
#pragma once

#include <cstdint>

#include "support/vec3.h"

namespace tracer {

// Mixes the bits of a number, so that neighbours give unrelated results.
HOST_DEVICE uint32_t scramble(uint32_t bits);

// Fills a processor's table of strides. A Sampler is of no use before that.
void prepare_sampling(Processor where);

// The choices of one path through one pixel.
class Sampler {
 public:
  HOST_DEVICE Sampler(uint32_t pixel, uint32_t path);

  // A number from 0 up to 1.
  HOST_DEVICE float next();

  // A point within the unit circle, where z is 0.
  HOST_DEVICE Vec3 in_disc();

  // A point on the unit sphere.
  HOST_DEVICE Vec3 on_sphere();

 private:
  uint32_t pixel_bits_;
  uint32_t path_;
  uint32_t choices_ = 0;
};

}  // namespace tracer
