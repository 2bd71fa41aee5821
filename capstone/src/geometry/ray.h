#pragma once

#include "support/vec3.h"

namespace tracer {

// The distance to something that a ray misses.
constexpr float kNever = 1e30f;

// A ray that leaves a surface must not meet it again through rounding.
constexpr float kTooNear = 1e-3f;

struct Ray {
  Vec3 origin;
  Vec3 direction;  // Of length 1.

  HOST_DEVICE Vec3 at(float distance) const {
    return origin + distance * direction;
  }
};

// Where a ray meets a surface.
struct Hit {
  float distance = kNever;
  Vec3 point;
  Vec3 normal;  // On the side that the ray came from.
  bool from_outside;
  int material;
};

}  // namespace tracer
