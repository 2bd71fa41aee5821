#include "geometry/box.h"

namespace tracer {

HOST_DEVICE Vec3 Box::centre() const {
  return mix(low, high, 0.5f);
}

HOST_DEVICE Box Box::joined_with(const Box& other) const {
  return {lesser(low, other.low), greater(high, other.high)};
}

// On each axis, the ray is between two faces for a while. It is in the box
// while that holds for all three.
HOST_DEVICE float Box::distance_from(Vec3 origin, Vec3 slowness) const {
  const Vec3 to_low = (low - origin) * slowness;
  const Vec3 to_high = (high - origin) * slowness;
  const float enters = greater(greatest(lesser(to_low, to_high)), 0.0f);
  const float leaves = least(greater(to_low, to_high));
  return enters <= leaves ? enters : kNever;
}

}  // namespace tracer
