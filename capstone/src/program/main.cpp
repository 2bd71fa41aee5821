// Renders a small picture on both processors, compares the two, and then
// renders a large one. The pictures are written to the current folder.
#include <cmath>
#include <cstdio>
#include <exception>

#include "program/options.h"
#include "program/plugin.h"
#include "program/png.h"
#include "program/scene.h"

namespace tracer {
namespace {

enum ExitStatus { kRight = 0, kWrong = 1, kFailed = 2, kNoGpu = 77 };

constexpr Quality kCheckQuality = {96, 54, 8};

// The two processors round differently, which sends a few paths another way.
constexpr double kLevelTolerance = 0.5;  // Of 255, on average.
constexpr double kRayTolerance = 0.01;   // Of the host's count.

struct Photograph {
  Picture picture;
  RayCount rays;
  double milliseconds;
};

struct Studio {
  Scene scene;
  std::optional<FilterPlugin> filter;

  Photograph shoot(Processor where, Quality quality, const char* path) const {
    const Frame frame = render(where, scene, quality);
    std::vector<Colour> light;
    if (filter) {
      light = filter->apply(where, frame);
    } else {
      for (const Pixel& each : frame.pixels) light.push_back(each.mean_light());
    }
    const Picture picture = develop(quality.width, quality.height, light);
    write_png(path, picture);
    return {picture, frame.rays, frame.milliseconds};
  }
};

ExitStatus compare(const Photograph& gpu, const Photograph& host) {
  const double levels = difference(gpu.picture, host.picture);
  if (levels > kLevelTolerance) {
    std::printf(
        "WRONG: check-gpu.png differs from check-host.png by %.2f levels on "
        "average, and %.2f are allowed\n",
        levels, kLevelTolerance);
    return kWrong;
  }
  if (std::abs(1.0 * gpu.rays / host.rays - 1) > kRayTolerance) {
    std::printf("WRONG: the GPU counted %llu rays, and the host %llu\n",
                gpu.rays, host.rays);
    return kWrong;
  }
  std::printf("The GPU's picture matches the host's, to %.2f levels of 255.\n",
              levels);
  return kRight;
}

// The host is far slower, so by default it makes a smaller picture.
void shoot_large(const Studio& studio, Processor where,
                 const Options& options) {
  const bool on_gpu = where == Processor::kGpu;
  const int width = options.width.value_or(on_gpu ? 1280 : 480);
  const int samples = options.samples.value_or(on_gpu ? 256 : 16);
  const Quality quality = {width, width * 9 / 16, samples};
  const char* path = on_gpu ? "picture.png" : "picture-by-host.png";
  const Photograph result = studio.shoot(where, quality, path);
  std::printf("%s: %d x %d, %.1f million rays in %.1f ms on the %s\n", path,
              quality.width, quality.height, result.rays / 1e6,
              result.milliseconds, on_gpu ? "GPU" : "host");
}

ExitStatus run(const Options& options) {
  Studio studio = {make_scene(options.scene), std::nullopt};
  if (options.filter) studio.filter.emplace();
  std::printf("Scene %d: %zu triangles and %zu spheres\n", options.scene,
              studio.scene.triangles.size(), studio.scene.spheres.size());
  const Photograph reference =
      studio.shoot(Processor::kHost, kCheckQuality, "check-host.png");

  const std::optional<std::string> gpu = find_gpu();
  if (!gpu) {
    std::printf("no GPU: no kernel was run, and nothing was compared\n");
    if (!options.check_only) shoot_large(studio, Processor::kHost, options);
    return kNoGpu;
  }
  std::printf("GPU: %s\n", gpu->c_str());
  const ExitStatus status = compare(
      studio.shoot(Processor::kGpu, kCheckQuality, "check-gpu.png"), reference);
  if (!options.check_only) shoot_large(studio, Processor::kGpu, options);
  return status;
}

}  // namespace
}  // namespace tracer

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    return tracer::run(tracer::read_options(argc, argv));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return tracer::kFailed;
  }
}
