// An array in the memory of the processor that will work on it.
#pragma once

#include <cstring>
#include <memory>
#include <type_traits>
#include <vector>

#include "support/cuda.h"
#include "support/portable.h"

namespace tracer {

template <typename T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>, "it is copied as bytes");

 public:
  // Every byte starts as zero.
  Buffer(Processor where, size_t size)
      : size_(size), memory_(allocate(where), Release{where}) {
    if (on_gpu()) check(cudaMemset(data(), 0, bytes()), "clear device memory");
  }

  Buffer(Processor where, const std::vector<T>& values)
      : size_(values.size()), memory_(allocate(where), Release{where}) {
    copy(data(), values.data(), cudaMemcpyHostToDevice);
  }

  T* data() const { return memory_.get(); }
  size_t size() const { return size_; }
  Span<T> span() const { return {data(), size_}; }

  std::vector<T> to_vector() const {
    std::vector<T> values(size_);
    copy(values.data(), data(), cudaMemcpyDeviceToHost);
    return values;
  }

 private:
  struct Release {
    Processor where;

    // A destructor must not throw. The next check_launch reports a failure.
    void operator()(T* memory) const {
      if (where == Processor::kGpu) {
        cudaFree(memory);
      } else {
        delete[] memory;
      }
    }
  };

  size_t bytes() const { return size_ * sizeof(T); }
  bool on_gpu() const { return memory_.get_deleter().where == Processor::kGpu; }

  T* allocate(Processor where) const {
    if (where == Processor::kHost) return new T[size_]();
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes()), "allocate device memory");
    return static_cast<T*>(memory);
  }

  void copy(T* to, const T* from, cudaMemcpyKind direction) const {
    if (on_gpu()) {
      check(cudaMemcpy(to, from, bytes(), direction), "copy an array");
    } else {
      std::memcpy(to, from, bytes());
    }
  }

  size_t size_;
  std::unique_ptr<T, Release> memory_;
};

}  // namespace tracer
