// Path tracing: light is followed backwards, from the camera to its source.
#include "render/job.h"

namespace tracer {
namespace {

constexpr int kRefinement = 3;  // Further paths for each of the first ones.

// Dusk, with a broad warm light on one side and a cool one behind.
HOST_DEVICE Colour sky(Vec3 direction) {
  const Colour horizon = {0.07f, 0.06f, 0.10f};
  const Colour zenith = {0.05f, 0.09f, 0.19f};
  const float warm = dot(direction, {-0.62f, 0.68f, 0.39f});
  const float cool = dot(direction, {0.66f, 0.60f, -0.45f});
  return mix(horizon, zenith, greater(direction.y, 0.0f)) +
         greater(warm - 0.88f, 0.0f) * Colour{110, 88, 64} +
         greater(cool - 0.92f, 0.0f) * Colour{36, 56, 90};
}

struct Path {
  Colour light;
  Vec3 first_normal;
  int rays;
};

HOST_DEVICE Path follow(const Job& job, Ray ray, Sampler& sampler) {
  Path path = {};
  Colour tint = {1, 1, 1};
  while (path.rays < job.most_bounces) {
    const Hit hit = job.bvh.first_hit(ray);
    if (++path.rays == 1) path.first_normal = hit.normal;
    if (hit.distance == kNever) {
      path.light += tint * sky(ray.direction);
      break;
    }
    const Material& material = *job.materials[hit.material];
    const Bounce bounce = material.scatter(ray.direction, hit, sampler);
    path.light += tint * bounce.glow;
    tint = tint * bounce.tint;
    ray = {hit.point, bounce.direction};

    // A dim path may be dropped. Those that go on are brightened to make up.
    const float chance = lesser(8 * greatest(tint), 1.0f);
    if (sampler.next() >= chance) break;
    tint = tint / chance;
  }
  return path;
}

HOST_DEVICE void add_paths(const Job& job, int number, int count) {
  const int width = job.quality.width;
  const float left = number % width - 0.5f * width;
  const float top = 0.5f * job.quality.height - number / width;
  Pixel pixel = job.pixels[number];
  RayCount rays = 0;
  for (int i = 0; i < count; ++i) {
    Sampler sampler(number, pixel.samples++);
    const float right = (left + sampler.next()) / width;
    const float up = (top - sampler.next()) / width;
    const Ray ray = job.camera.ray_to(right, up, sampler.in_disc());
    const Path path = follow(job, ray, sampler);
    pixel.light += path.light;
    pixel.brightness_squared += brightness(path.light) * brightness(path.light);
    pixel.normal += path.first_normal;
    rays += path.rays;
  }
  job.pixels[number] = pixel;
  count_rays(rays);
}

}  // namespace

HOST_DEVICE void Job::sample(int pixel) const {
  add_paths(*this, pixel, quality.samples);
}

// The same error shows more in a dark pixel than in a bright one.
HOST_DEVICE bool Job::is_noisy(int pixel) const {
  const float allowed = 2 * brightness(pixels[pixel].mean_light()) + 0.2f;
  return pixels[pixel].variance() > allowed * allowed;
}

HOST_DEVICE void Job::refine(int pixel) const {
  add_paths(*this, pixel, kRefinement * quality.samples);
}

}  // namespace tracer
