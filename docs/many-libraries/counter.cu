#include "counter.cuh"

__device__ int total;

__device__ int add(int amount) {
  return total += amount;
}
