#include "filter.h"

__host__ __device__ int Amplifier::apply(int sample) const {
  return gain_ * sample;
}
