#include "postage.cuh"

__host__ __device__ int postage(int grams) {
  const int base_cents = 300;
  return base_cents + grams / 10;
}
