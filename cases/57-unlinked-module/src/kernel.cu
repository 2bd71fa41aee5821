#include "tone.cuh"

extern "C" __global__ void brighten(int* pixels) {
  pixels[threadIdx.x] = tone_curve(pixels[threadIdx.x]);
}
