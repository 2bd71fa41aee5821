#pragma once

__device__ __forceinline__ float radians(float degrees) {
  return degrees * 0.0174533f;
}
