#include "tone.cuh"

__device__ int tone_curve(int pixel) {
  return min(2 * pixel, 255);
}
