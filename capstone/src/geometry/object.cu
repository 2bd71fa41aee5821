#include "geometry/object.h"

namespace tracer {

template <typename Shape>
HOST_DEVICE void Object<Shape>::intersect(const Ray& ray, Hit& nearest) const {
  const float distance = shape.distance_along(ray);
  if (distance >= nearest.distance) return;

  const Vec3 point = ray.at(distance);
  const Vec3 outwards = shape.normal_at(point);
  const bool from_outside = dot(ray.direction, outwards) < 0;
  nearest = {distance, point, from_outside ? outwards : -outwards, from_outside,
             material};
}

template struct Object<Sphere>;
template struct Object<Triangle>;

}  // namespace tracer
