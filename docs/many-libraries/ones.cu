#include "counter.cuh"
#include "counting.h"
#include "lab.h"

__global__ void count_one(int* result) {
  *result = add(1);
}

int add_one() {
  lab::DeviceArray<int> result(1);
  count_one<<<1, 1>>>(result.data());
  CUDA_CHECK_LAUNCH();
  return result.to_host()[0];
}
