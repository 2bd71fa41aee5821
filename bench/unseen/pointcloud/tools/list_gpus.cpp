#include <cuda_runtime_api.h>

#include <cstdio>

int main() {
  int count = 0;
  cudaGetDeviceCount(&count);
  std::printf("%d\n", count);
}
