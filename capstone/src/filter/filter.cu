#include "filter/filter.h"

#include <algorithm>
#include <string>

#include "filter/effects.h"
#include "support/buffer.h"

namespace tracer {

static HOST_DEVICE Colour filtered(const PixelGrid& grid, float glow,
                                   int pixel) {
  const int x = pixel % grid.width;
  const int y = pixel / grid.width;
  return denoised(grid, x, y) + glow * spilled(grid, x, y);
}

__global__ void filter_pixels(PixelGrid grid, float glow, Span<Colour> result) {
  const unsigned pixel = thread_number();
  if (pixel < result.size) result[pixel] = filtered(grid, glow, pixel);
}

static void filter_on_gpu(const FilterRequest& request, int count) {
  const Buffer pixels(Processor::kGpu,
                      std::vector(request.pixels, request.pixels + count));
  const Buffer<Colour> result(Processor::kGpu, count);
  const PixelGrid grid = {pixels.data(), request.width, request.height};
  filter_pixels<<<blocks_for(count), kBlockSize>>>(grid, request.glow,
                                                   result.span());
  check_launch("filter the picture");
  std::copy_n(result.to_vector().begin(), count, request.result);
}

static void filter_on_host(const FilterRequest& request, int count) {
  const PixelGrid grid = {request.pixels, request.width, request.height};
  for (int pixel = 0; pixel < count; ++pixel) {
    request.result[pixel] = filtered(grid, request.glow, pixel);
  }
}

// No exception may leave a function with a C interface.
const char* apply_filter(const FilterRequest* request) {
  static std::string message;
  try {
    const int count = request->width * request->height;
    if (request->where == Processor::kGpu) {
      filter_on_gpu(*request, count);
    } else {
      filter_on_host(*request, count);
    }
    return nullptr;
  } catch (const std::exception& error) {
    message = error.what();
    return message.c_str();
  }
}

}  // namespace tracer
