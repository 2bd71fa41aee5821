#pragma once

struct Sphere {
  __device__ float distance(float x) const;
  float k;
};
