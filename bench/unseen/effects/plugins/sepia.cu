#include "color.cuh"

namespace fx {
int register_effect();
}

__global__ void sepia(float* pixels) {
  pixels[threadIdx.x] = fx::luma(pixels[threadIdx.x]);
}

extern "C" int fx_init() {
  return fx::register_effect();
}

extern "C" void fx_apply(float* pixels) {
  sepia<<<1, 64>>>(pixels);
}
