#pragma once

struct Material {
  __device__ float conductivity(float x) const;
  float k;
};
