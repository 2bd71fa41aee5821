#include "area.cuh"

namespace geo {

__device__ float triangle_area(float x) {
  return 0.433f * x * x;
}

}  // namespace geo
