#pragma once

#include "geometry/ray.h"

namespace tracer {

// A box whose edges follow the axes. It starts empty.
struct Box {
  Vec3 low = {kNever, kNever, kNever};
  Vec3 high = {-kNever, -kNever, -kNever};

  HOST_DEVICE Vec3 centre() const;

  // The smallest box around this one and the other.
  HOST_DEVICE Box joined_with(const Box& other) const;

  // How far a ray goes before it is inside, or kNever. A ray meets many boxes,
  // so the caller divides once: `slowness` is 1 / direction, on each axis.
  HOST_DEVICE float distance_from(Vec3 origin, Vec3 slowness) const;
};

}  // namespace tracer
