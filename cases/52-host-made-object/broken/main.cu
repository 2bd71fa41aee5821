#include "filter.h"
#include "lab.h"

__global__ void run_filter(const Filter* filter, int* samples) {
  samples[threadIdx.x] = filter->apply(samples[threadIdx.x]);
}

int main() {
  lab::require_gpu();
  const int gain = 3;
  const Amplifier on_host(gain);
  Amplifier* on_device;
  CUDA_CHECK(cudaMalloc(&on_device, sizeof(Amplifier)));
  CUDA_CHECK(
      cudaMemcpy(on_device, &on_host, sizeof on_host, cudaMemcpyHostToDevice));

  const std::vector<int> inputs = {1, -2, 7, 40};
  lab::DeviceArray<int> samples(inputs);
  run_filter<<<1, inputs.size()>>>(on_device, samples.data());
  CUDA_CHECK_LAUNCH();
  CUDA_CHECK(cudaFree(on_device));

  std::vector<int> reference;
  for (int input : inputs) reference.push_back(on_host.apply(input));
  return lab::compare("samples", samples.to_host(), reference);
}
