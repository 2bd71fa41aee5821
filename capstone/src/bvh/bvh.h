// A bounding volume hierarchy: a tree of boxes within boxes, with one object in
// each leaf. A ray that misses a box need not be tried on anything inside it.
#pragma once

#include "geometry/object.h"
#include "support/buffer.h"

namespace tracer {

struct alignas(16) Node {
  static constexpr int kNone = -1;

  Box box;
  // The numbers of two nodes. A leaf has kNone and the number of its object.
  int left, right;
};

// The root is node 0. `objects` must be in that processor's memory.
Buffer<Node> build_hierarchy(Processor where, const Objects& objects);

struct Bvh {
  Objects objects;
  const Node* nodes;

  // Its distance is kNever if the ray meets nothing.
  HOST_DEVICE Hit first_hit(const Ray& ray) const;
};

}  // namespace tracer
