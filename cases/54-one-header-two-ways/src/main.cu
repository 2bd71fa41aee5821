#include "lab.h"
#include "preview.h"
#include "wave.cuh"

__global__ void exact_heights(float* values) {
  values[threadIdx.x] = wave(values[threadIdx.x]);
}

static std::vector<float> reference(const std::vector<float>& phases) {
  std::vector<float> heights;
  for (double phase : phases) heights.push_back(2 * std::sin(phase));
  return heights;
}

int main() {
  lab::require_gpu();
  const std::vector<float> early = {0.5f, 1, 2, 3};
  lab::DeviceArray<float> rough(early);
  preview(rough.data(), early.size());

  const std::vector<float> late = {1e6f, 2e6f, 3e6f, 4e6f};
  lab::DeviceArray<float> exact(late);
  exact_heights<<<1, late.size()>>>(exact.data());
  CUDA_CHECK_LAUNCH();

  return lab::compare("preview", rough.to_host(), reference(early), 1e-3) ||
         lab::compare("forecast", exact.to_host(), reference(late), 1e-5);
}
