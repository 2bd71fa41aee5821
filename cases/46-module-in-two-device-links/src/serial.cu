#include "serial.cuh"

__device__ int last_serial = 0;

__device__ int next_serial() {
  return atomicAdd(&last_serial, 1) + 1;
}
