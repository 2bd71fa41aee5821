#include "lab.h"
#include "preview.h"
#include "wave.cuh"

__global__ void rough_heights(float* values) {
  values[threadIdx.x] = wave(values[threadIdx.x]);
}

void preview(float* values, int n) {
  rough_heights<<<1, n>>>(values);
  CUDA_CHECK_LAUNCH();
}
