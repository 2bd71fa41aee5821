#pragma once

#include "bvh/bvh.h"
#include "materials/material.h"
#include "render/render.h"

namespace tracer {

// All that a thread needs to work on a frame. Its pointers lead into the memory
// of the processor that does the work.
struct Job {
  Bvh bvh;
  Span<const Material*> materials;
  Span<Pixel> pixels;
  Camera camera;
  Quality quality;
  int most_bounces = 12;

  // Gives a pixel its first paths.
  HOST_DEVICE void sample(int pixel) const;

  // Whether those disagree so much that it should have more.
  HOST_DEVICE bool is_noisy(int pixel) const;

  // Gives it more.
  HOST_DEVICE void refine(int pixel) const;
};

}  // namespace tracer
