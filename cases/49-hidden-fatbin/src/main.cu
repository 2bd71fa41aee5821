#include "color.cuh"
#include "lab.h"

__global__ void to_gray(int* pixels) {
  pixels[threadIdx.x] = brightness(pixels[threadIdx.x]);
}

int main() {
  lab::require_gpu();
  const std::vector<int> colors = {0xff0000, 0x00ff00, 0x336699, 0xffffff};
  lab::DeviceArray<int> pixels(colors);
  to_gray<<<1, colors.size()>>>(pixels.data());
  CUDA_CHECK_LAUNCH();

  std::vector<int> reference;
  for (int color : colors) reference.push_back(brightness(color));
  return lab::compare("gray", pixels.to_host(), reference);
}
