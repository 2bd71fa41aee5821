#include "shape.h"

__device__ int Square::area() const {
  return side_ * side_;
}

__device__ int Triangle::area() const {
  return base_ * height_ / 2;
}
