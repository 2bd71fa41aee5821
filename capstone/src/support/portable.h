// What lets one source serve both processors, and both compilers.
#pragma once

#include <cstddef>

// g++ compiles the program and the host's halves of the libraries. It knows
// nothing of devices.
#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

namespace tracer {

enum class Processor { kHost, kGpu };

// An array that belongs to someone else, in the memory of either processor.
template <typename T>
struct Span {
  T* data;
  size_t size;

  HOST_DEVICE T& operator[](size_t index) const { return data[index]; }
};

}  // namespace tracer
