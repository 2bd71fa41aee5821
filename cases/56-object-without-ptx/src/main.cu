#include "drag.cuh"
#include "lab.h"

__global__ void to_power(float* values) {
  const float speed = values[threadIdx.x];
  values[threadIdx.x] = drag(speed) * speed;
}

int main() {
  lab::require_gpu();
  const std::vector<float> speeds = {4, 6, 10, 14};
  lab::DeviceArray<float> values(speeds);
  to_power<<<1, speeds.size()>>>(values.data());
  CUDA_CHECK_LAUNCH();

  std::vector<float> reference;
  for (float speed : speeds) reference.push_back(speed * speed * speed / 4);
  return lab::compare("watts", values.to_host(), reference, 1e-6);
}
