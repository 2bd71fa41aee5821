#include "minmod.cuh"

__device__ double minmod(double x) {
  return fmax(0.0, fmin(1.0, x));
}
