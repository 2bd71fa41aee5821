#include "payoff.cuh"

namespace options {

__device__ float call_payoff(float x) {
  return fmaxf(x / 1.05f - 100, 0);
}

}  // namespace options
