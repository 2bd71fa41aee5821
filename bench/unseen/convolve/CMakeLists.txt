cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 80)
project(convolve LANGUAGES CXX CUDA)

set(kernels blur mask)
list(TRANSFORM kernels APPEND .cu)

add_library(convolve STATIC ${kernels})
target_compile_options(convolve PRIVATE "$<$<CONFIG:Debug>:-G>")
set_target_properties(
  convolve
  PROPERTIES CUDA_SEPARABLE_COMPILATION ON
             CUDA_RESOLVE_DEVICE_SYMBOLS ON
             DEBUG_POSTFIX d)

add_executable(demo demo.cpp)
target_link_libraries(demo PRIVATE convolve)
