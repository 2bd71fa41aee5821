#pragma once

#include "geometry/ray.h"

namespace tracer {

// A camera with a round lens. What is as far away as its target is in focus.
class Camera {
 public:
  // `view_width` is how much of the scene it takes in, at the target.
  HOST_DEVICE Camera(Vec3 position, Vec3 target, float view_width,
                     float lens_radius);

  // The ray to a place in the picture, which is measured in picture widths
  // from the middle. It starts at `on_lens`, a point of the unit disc.
  HOST_DEVICE Ray ray_to(float right, float up, Vec3 on_lens) const;

 private:
  Vec3 position_, target_;
  Vec3 right_, up_;
  float view_width_, lens_radius_;
};

}  // namespace tracer
