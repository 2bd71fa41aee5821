#include "bvh/bvh.h"

namespace tracer {

// Each level of the tree uses up at least one bit of a 64-bit key.
constexpr int kDeepest = 64;

// The nearer child is tried first. A hit in it often rules out the other.
HOST_DEVICE Hit Bvh::first_hit(const Ray& ray) const {
  const Vec3 slowness = {1 / ray.direction.x, 1 / ray.direction.y,
                         1 / ray.direction.z};
  Hit nearest = {};
  int postponed[kDeepest];
  int waiting = 0;
  int current = 0;
  while (true) {
    const int left = nodes[current].left;
    const int right = nodes[current].right;
    if (left == Node::kNone) {
      objects.visit(
          right, [&](const auto& object) { object.intersect(ray, nearest); });
    } else {
      const float to_left = nodes[left].box.distance_from(ray.origin, slowness);
      const float to_right =
          nodes[right].box.distance_from(ray.origin, slowness);
      const bool left_first = to_left < to_right;
      if (greater(to_left, to_right) < nearest.distance) {
        postponed[waiting++] = left_first ? right : left;
      }
      if (lesser(to_left, to_right) < nearest.distance) {
        current = left_first ? left : right;
        continue;
      }
    }
    if (waiting == 0) return nearest;
    current = postponed[--waiting];
  }
}

}  // namespace tracer
