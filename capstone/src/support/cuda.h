// Checked calls of the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace tracer {

// `action` ends the sentence "cannot ...".
inline void check(cudaError_t error, const char* action) {
  if (error == cudaSuccess) return;
  throw std::runtime_error(std::string("cannot ") + action + ": " +
                           cudaGetErrorName(error) + ": " +
                           cudaGetErrorString(error));
}

// Reports a kernel that did not start, and then one that failed.
inline void check_launch(const char* action) {
  check(cudaGetLastError(), action);
  check(cudaDeviceSynchronize(), action);
}

// Most kernels here give each item one thread, in blocks of this size.
constexpr unsigned kBlockSize = 128;

#ifdef __CUDACC__
__host__ __device__ inline unsigned blocks_for(size_t items) {
  return (items + kBlockSize - 1) / kBlockSize;
}

__device__ inline unsigned thread_number() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}
#endif

}  // namespace tracer
