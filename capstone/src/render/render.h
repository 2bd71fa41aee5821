// The renderer, as the program sees it. Nothing here needs CUDA's headers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry/camera.h"
#include "geometry/object.h"
#include "materials/finish.h"
#include "sampling/counter.h"
#include "support/pixel.h"

namespace tracer {

struct Scene {
  Camera camera;
  std::vector<Finish> finishes;
  std::vector<Object<Sphere>> spheres;
  std::vector<Object<Triangle>> triangles;
};

struct Quality {
  int width, height;
  int samples;  // Paths for each pixel. A noisy pixel gets more.
};

struct Frame {
  Quality quality;
  std::vector<Pixel> pixels;  // Row by row, from the top left.
  RayCount rays;
  double milliseconds;  // For the paths alone, without preparing the scene.
};

// The GPU's name, if there is one. A faulty GPU is an error.
std::optional<std::string> find_gpu();

Frame render(Processor where, const Scene& scene, Quality quality);

}  // namespace tracer
