// Checked calls of the driver API. The driver is opened at run time, because
// with -lcuda the program could not start on a machine that has none.
#pragma once

#include <cuda.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

#define CALL_DRIVER(function, ...) \
  check_driver(DRIVER_FUNCTION(function)(__VA_ARGS__), #function)

#define DRIVER_FUNCTION(function) \
  reinterpret_cast<decltype(&function)>(find_in_driver(#function))

inline void* find_in_driver(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (void* function = dlsym(driver, name)) return function;
  std::printf("the driver has no %s\n", name);
  std::exit(2);
}

inline void check_driver(CUresult status, const char* call) {
  if (status == CUDA_SUCCESS) return;
  const char* name;
  const bool known = DRIVER_FUNCTION(cuGetErrorName)(status, &name) == 0;
  std::printf("%s: %s\n", call, known ? name : "an unknown error");
  std::exit(2);
}
