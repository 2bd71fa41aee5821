#include "color.cuh"

// This helper is not for the library's users.
__host__ __device__ int channel(int color, int index) {
  return (color >> (8 * index)) & 0xff;
}

__host__ __device__ int brightness(int color) {
  const int red = channel(color, 2);
  const int green = channel(color, 1);
  const int blue = channel(color, 0);
  return (299 * red + 587 * green + 114 * blue) / 1000;
}

// Keep this last. It exports __fatbinwrap_..., which nvcc appends to this file.
#pragma GCC visibility push(default)
