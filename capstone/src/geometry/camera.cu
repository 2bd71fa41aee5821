#include "geometry/camera.h"

namespace tracer {

HOST_DEVICE Camera::Camera(Vec3 position, Vec3 target, float view_width,
                           float lens_radius)
    : position_(position),
      target_(target),
      right_(unit(cross(target - position, {0, 1, 0}))),
      up_(unit(cross(right_, target - position))),
      view_width_(view_width),
      lens_radius_(lens_radius) {}

HOST_DEVICE Ray Camera::ray_to(float right, float up, Vec3 on_lens) const {
  const Vec3 from =
      position_ + lens_radius_ * (on_lens.x * right_ + on_lens.y * up_);
  const Vec3 to = target_ + view_width_ * (right * right_ + up * up_);
  return {from, unit(to - from)};
}

}  // namespace tracer
