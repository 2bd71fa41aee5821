#pragma once

template <typename T>
__global__ void scale_each(T* values, T factor) {
  values[threadIdx.x] *= factor;
}

// Multiplies n values in device memory. Host code gets a thread for each value,
// and a thread that is already on the GPU does the work itself.
template <typename T>
__host__ __device__ void scale(T* values, int n, T factor) {
#ifndef __CUDA_ARCH__
  scale_each<<<1, n>>>(values, factor);
#else
  for (int i = 0; i < n; ++i) values[i] *= factor;
#endif
}
