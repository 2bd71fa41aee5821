#include "color.cuh"

namespace fx {

__device__ float luma(float x) {
  return 0.7152f * x;
}

}  // namespace fx
