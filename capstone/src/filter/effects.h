#pragma once

#include "support/pixel.h"

namespace tracer {

// The pixels of a frame, in the memory of the processor that filters them.
struct PixelGrid {
  const Pixel* pixels;
  int width, height;

  // Beyond an edge, the pixels at the edge go on.
  HOST_DEVICE const Pixel& at(int x, int y) const {
    const int column = x < 0 ? 0 : x < width ? x : width - 1;
    const int row = y < 0 ? 0 : y < height ? y : height - 1;
    return pixels[row * width + column];
  }
};

// A pixel's light, averaged with that of the neighbours that resemble it.
HOST_DEVICE Colour denoised(const PixelGrid& grid, int x, int y);

// The light that spills into a pixel from the brightest ones around it.
HOST_DEVICE Colour spilled(const PixelGrid& grid, int x, int y);

}  // namespace tracer
