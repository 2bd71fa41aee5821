#include "sampling/sampler.h"

#include "sampling/strides.h"

namespace tracer {

HOST_DEVICE uint32_t scramble(uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x85ebca6bu;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
  return bits ^ bits >> 16;
}

HOST_DEVICE Sampler::Sampler(uint32_t pixel, uint32_t path)
    : pixel_bits_(scramble(pixel)), path_(path) {}

// Think of the 32-bit numbers as a circle. For each choice, a pixel starts at a
// place of its own, and each of its paths is one stride further round.
HOST_DEVICE float Sampler::next() {
  const uint32_t choice = choices_++;
  const uint32_t start = scramble(pixel_bits_ + choice);
  const uint32_t place = start + path_ * stride(choice % kStrideCount);
  return (place >> 8) * 0x1p-24f;  // A float has room for 24 bits.
}

HOST_DEVICE Vec3 Sampler::in_disc() {
  const float radius = sqrtf(next());
  const float angle = 2 * kPi * next();
  return {radius * cosf(angle), radius * sinf(angle), 0};
}

// Slices of a sphere that are equally thick have the same area.
HOST_DEVICE Vec3 Sampler::on_sphere() {
  const float height = 2 * next() - 1;
  const float radius = sqrtf(1 - height * height);
  const float angle = 2 * kPi * next();
  return {radius * cosf(angle), height, radius * sinf(angle)};
}

}  // namespace tracer
