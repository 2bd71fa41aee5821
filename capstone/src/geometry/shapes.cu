#include "geometry/shapes.h"

namespace tracer {

HOST_DEVICE Box Sphere::bounds() const {
  const Vec3 reach = {radius, radius, radius};
  return {centre - reach, centre + reach};
}

// The ray enters and leaves at the same distance from its closest approach.
HOST_DEVICE float Sphere::distance_along(const Ray& ray) const {
  const float closest = dot(centre - ray.origin, ray.direction);
  const Vec3 gap = ray.at(closest) - centre;
  const float half_chord_squared = radius * radius - dot(gap, gap);
  if (half_chord_squared < 0) return kNever;

  const float half_chord = sqrtf(half_chord_squared);
  if (closest - half_chord > kTooNear) return closest - half_chord;
  return closest + half_chord > kTooNear ? closest + half_chord : kNever;
}

HOST_DEVICE Vec3 Sphere::normal_at(Vec3 point) const {
  return unit(point - centre);
}

HOST_DEVICE Box Triangle::bounds() const {
  return {lesser(corners[0], lesser(corners[1], corners[2])),
          greater(corners[0], greater(corners[1], corners[2]))};
}

// Solves ray.at(distance) = corners[0] + u * side + v * base by Cramer's rule.
HOST_DEVICE float Triangle::distance_along(const Ray& ray) const {
  const Vec3 side = corners[1] - corners[0];
  const Vec3 base = corners[2] - corners[0];
  const Vec3 offset = ray.origin - corners[0];
  const Vec3 across_base = cross(ray.direction, base);
  const Vec3 across_side = cross(offset, side);
  const float scale = 1 / dot(side, across_base);

  const float u = scale * dot(offset, across_base);
  const float v = scale * dot(ray.direction, across_side);
  const float distance = scale * dot(base, across_side);
  const bool inside = u >= 0 && v >= 0 && u + v <= 1;
  return inside && distance > kTooNear ? distance : kNever;
}

// The point cuts the triangle in three. Each corner counts in proportion to
// the area of the part opposite it.
HOST_DEVICE Vec3 Triangle::normal_at(Vec3 point) const {
  const Vec3 a = corners[0] - point;
  const Vec3 b = corners[1] - point;
  const Vec3 c = corners[2] - point;
  return unit(length(cross(b, c)) * normals[0] +
              length(cross(c, a)) * normals[1] +
              length(cross(a, b)) * normals[2]);
}

}  // namespace tracer
