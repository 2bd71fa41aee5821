// A shape answers three questions: what box is it in, how far along a ray is
// it, and which way does it face at a point of its surface?
#pragma once

#include "geometry/box.h"

namespace tracer {

struct Sphere {
  Vec3 centre;
  float radius;

  HOST_DEVICE Box bounds() const;
  HOST_DEVICE float distance_along(const Ray& ray) const;
  HOST_DEVICE Vec3 normal_at(Vec3 point) const;
};

// Each corner has its own normal, so that a mesh of these looks smooth.
struct Triangle {
  Vec3 corners[3];
  Vec3 normals[3];

  HOST_DEVICE Box bounds() const;
  HOST_DEVICE float distance_along(const Ray& ray) const;
  HOST_DEVICE Vec3 normal_at(Vec3 point) const;
};

}  // namespace tracer
