#pragma once

#include "geometry/shapes.h"

namespace tracer {

// A shape, and the number of the material that it is made of.
template <typename Shape>
struct Object {
  Shape shape;
  int material;

  // Replaces `nearest` if the ray meets this object sooner.
  HOST_DEVICE void intersect(const Ray& ray, Hit& nearest) const;
};

// Everything in a scene. The spheres are numbered first, then the triangles.
struct Objects {
  Span<Object<Sphere>> spheres;
  Span<Object<Triangle>> triangles;

  HOST_DEVICE int count() const { return spheres.size + triangles.size; }

  // Calls `action` with the object of that number, whichever kind it is.
  template <typename Action>
  HOST_DEVICE auto visit(size_t number, Action action) const {
    if (number < spheres.size) return action(spheres[number]);
    return action(triangles[number - spheres.size]);
  }
};

}  // namespace tracer
