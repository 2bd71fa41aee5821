#include "algebra.cuh"

namespace su2 {

__device__ float trace(float x) {
  return 2 * x;
}

}  // namespace su2
