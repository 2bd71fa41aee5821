#include "sphere.cuh"

__device__ float Sphere::distance(float x) const {
  return fabsf(x) - k;
}
