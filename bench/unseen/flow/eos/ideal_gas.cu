#include "ideal_gas.cuh"

__device__ double IdealGas::pressure(double x) const {
  return (k - 1) * x;
}
