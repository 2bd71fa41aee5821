#include "reduce.cuh"

__global__ void spmv_kernel(double* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = row_sum(v, i);
}

void spmv(double* v, int n) {
  spmv_kernel<<<(n + 127) / 128, 128>>>(v, n);
}
