#include "render/render.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "materials/palette.h"
#include "render/passes.h"

namespace tracer {

// Threads take rows in turn, so that each gets a share of the hard ones.
static void trace_on_host(const Job& job) {
  const int count = std::max(1u, std::thread::hardware_concurrency());
  const auto trace_rows = [&](int first) {
    const int width = job.quality.width;
    for (int row = first; row < job.quality.height; row += count) {
      for (int pixel = row * width; pixel < (row + 1) * width; ++pixel) {
        job.sample(pixel);
        if (job.is_noisy(pixel)) job.refine(pixel);
      }
    }
  };
  std::vector<std::thread> threads;
  for (int i = 0; i < count; ++i) threads.emplace_back(trace_rows, i);
  for (std::thread& thread : threads) thread.join();
}

std::optional<std::string> find_gpu() {
  int driver = 0;
  int count = 0;
  check(cudaDriverGetVersion(&driver), "ask for the driver's version");
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (driver == 0 || error == cudaErrorNoDevice ||
      error == cudaErrorStubLibrary) {
    return std::nullopt;
  }
  check(error, "count the GPUs");
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, 0), "ask for the GPU's name");
  return properties.name;
}

Frame render(Processor where, const Scene& scene, Quality quality) {
  prepare_sampling(where);
  const Palette palette(where, scene.finishes);
  const Buffer spheres(where, scene.spheres);
  const Buffer triangles(where, scene.triangles);
  const Objects objects = {spheres.span(), triangles.span()};
  const Buffer<Node> nodes = build_hierarchy(where, objects);
  const Buffer<Pixel> pixels(where, quality.width * quality.height);
  const Job job = {{objects, nodes.data()},
                   palette.materials(),
                   pixels.span(),
                   scene.camera,
                   quality};

  const RayCount rays_before = rays_counted(where);
  const auto start = std::chrono::steady_clock::now();
  if (where == Processor::kGpu) {
    trace_on_gpu(job);
  } else {
    trace_on_host(job);
  }
  const std::chrono::duration<double, std::milli> taken =
      std::chrono::steady_clock::now() - start;
  return {quality, pixels.to_vector(), rays_counted(where) - rays_before,
          taken.count()};
}

}  // namespace tracer
