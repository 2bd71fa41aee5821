#include "material.cuh"

__device__ float Material::conductivity(float x) const {
  return k * (1 + 0.01f * x);
}
