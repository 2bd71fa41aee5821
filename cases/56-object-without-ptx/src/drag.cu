#include "drag.cuh"

__device__ float drag(float speed) {
  return 0.25f * speed * speed;
}
