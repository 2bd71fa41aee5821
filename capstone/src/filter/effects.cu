#include "filter/effects.h"

namespace tracer {

constexpr int kDenoiseRadius = 3;
constexpr float kSpillThreshold = 1.5f;

// A neighbour counts for less if it is far away, if its surface faces another
// way, or if its light differs by more than noise could explain. So edges stay
// sharp, and a picture with many samples is hardly changed.
HOST_DEVICE Colour denoised(const PixelGrid& grid, int x, int y) {
  const Pixel& own = grid.at(x, y);
  Colour sum = {};
  float weights = 0;
  for (int dy = -kDenoiseRadius; dy <= kDenoiseRadius; ++dy) {
    for (int dx = -kDenoiseRadius; dx <= kDenoiseRadius; ++dx) {
      const Pixel& other = grid.at(x + dx, y + dy);
      const Vec3 turn = other.mean_normal() - own.mean_normal();
      const Colour change = other.mean_light() - own.mean_light();
      const float noise = own.variance() / own.samples +
                          other.variance() / other.samples + 1e-6f;
      const float weight =
          expf(-0.15f * (dx * dx + dy * dy) - 20 * dot(turn, turn) -
               0.15f * dot(change, change) / noise);
      sum += weight * other.mean_light();
      weights += weight;
    }
  }
  return sum / weights;
}

HOST_DEVICE Colour spilled(const PixelGrid& grid, int x, int y) {
  const int radius = 1 + grid.width / 64;
  Colour sum = {};
  float weights = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      const float nearness = 1 - sqrtf(dx * dx + dy * dy) / (radius + 1);
      if (nearness <= 0) continue;
      const Colour light = grid.at(x + dx, y + dy).mean_light();
      const float weight = nearness * nearness;
      const float excess = brightness(light) - kSpillThreshold;
      if (excess > 0) sum += weight * excess / brightness(light) * light;
      weights += weight;
    }
  }
  return sum / weights;
}

}  // namespace tracer
