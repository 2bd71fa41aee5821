#include "distance.cuh"

__device__ float squaredDistance(float x) {
  return (x - 0.5f) * (x - 0.5f);
}
