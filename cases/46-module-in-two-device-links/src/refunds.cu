#include "documents.h"
#include "lab.h"
#include "serial.cuh"

__global__ void stamp_refunds(int* serials, int n) {
  for (int i = 0; i < n; ++i) serials[i] = next_serial();
}

void number_refunds(int* serials, int n) {
  stamp_refunds<<<1, 1>>>(serials, n);
  CUDA_CHECK_LAUNCH();
}
