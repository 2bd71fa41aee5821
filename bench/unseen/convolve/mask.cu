#include "mask.cuh"

__constant__ float mask[9];

void upload_mask(float* weights, int n) {
  cudaMemcpyToSymbol(mask, weights, n);
}
