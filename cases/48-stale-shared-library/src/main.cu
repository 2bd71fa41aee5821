#include "lab.h"
#include "postage.cuh"

__global__ void price(int* parcels) {
  parcels[threadIdx.x] = postage(parcels[threadIdx.x]);
}

int main() {
  lab::require_gpu();
  const std::vector<int> weights = {500, 20, 1250, 9000};
  lab::DeviceArray<int> parcels(weights);
  price<<<1, weights.size()>>>(parcels.data());
  CUDA_CHECK_LAUNCH();

  std::vector<int> reference;
  for (int grams : weights) reference.push_back(postage(grams));
  return lab::compare("postage", parcels.to_host(), reference);
}
