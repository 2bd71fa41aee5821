#include "window.cuh"

namespace dsp {

__device__ float hann(float x) {
  return 0.5f - 0.5f * __cosf(x);
}

}  // namespace dsp
