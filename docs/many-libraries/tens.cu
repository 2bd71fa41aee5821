#include "counter.cuh"
#include "counting.h"
#include "lab.h"

__global__ void count_ten(int* result) {
  *result = add(10);
}

int add_ten() {
  lab::DeviceArray<int> result(1);
  count_ten<<<1, 1>>>(result.data());
  CUDA_CHECK_LAUNCH();
  return result.to_host()[0];
}
