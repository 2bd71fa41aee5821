// What the renderer knows about one pixel, and hands on to the filter.
#pragma once

#include "support/vec3.h"

namespace tracer {

// Sums over the paths that have been traced through it.
struct Pixel {
  Colour light;
  float brightness_squared;
  Vec3 normal;  // Of the first surface that each path met.
  int samples;

  HOST_DEVICE Colour mean_light() const { return light / samples; }
  HOST_DEVICE Vec3 mean_normal() const { return normal / samples; }

  // How much its paths disagree about its brightness.
  HOST_DEVICE float variance() const {
    const float mean = brightness(mean_light());
    return greater(0.0f, brightness_squared / samples - mean * mean);
  }
};

}  // namespace tracer
