#include "reduce.cuh"

template <class T>
__device__ T row_sum(const T* row, int n) {
  T sum = 0;
  for (int i = 0; i < n; ++i) sum += row[i];
  return sum;
}

template __device__ float row_sum(const float*, int);
template __device__ double row_sum(const double*, int);
