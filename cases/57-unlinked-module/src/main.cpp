#include <algorithm>

#include "driver.h"
#include "lab.h"

// The assembler copies the file into the program. The zero would end PTX text.
asm(R"(
  .pushsection .rodata
  .balign 8
module_image:
  .incbin "module.cubin"
  .byte 0
  .popsection)");
extern "C" const char module_image[];

int main() {
  lab::require_gpu();
  const std::vector<int> inputs = {0, 17, 100, 200};
  lab::DeviceArray<int> pixels(inputs);

  CUmodule module;
  CUfunction kernel;
  CALL_DRIVER(cuModuleLoadData, &module, module_image);
  CALL_DRIVER(cuModuleGetFunction, &kernel, module, "brighten");
  int* data = pixels.data();
  void* arguments[] = {&data};
  CALL_DRIVER(cuLaunchKernel, kernel, 1, 1, 1, inputs.size(), 1, 1, 0, nullptr,
              arguments, nullptr);
  CUDA_CHECK(cudaDeviceSynchronize());
  CALL_DRIVER(cuModuleUnload, module);

  std::vector<int> reference;
  for (int pixel : inputs) reference.push_back(std::min(2 * pixel, 255));
  return lab::compare("pixels", pixels.to_host(), reference);
}
