#include "gamma.cuh"

__device__ float to_linear(float x) {
  return __powf(x, 2.2f);
}
