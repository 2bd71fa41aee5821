cmake_minimum_required(VERSION 3.25)

# A default only: CUDAARCHS and -DCMAKE_CUDA_ARCHITECTURES both win over it.
if("$ENV{CUDAARCHS}" STREQUAL "")
  set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "GPUs to build for")
endif()
project(cpp_program LANGUAGES CXX CUDA)

# Resolving puts the device link inside the archive, which seals it. With several
# libraries, set CUDA_RESOLVE_DEVICE_SYMBOLS on the executable instead.
add_library(collatz STATIC collatz.cu step.cu)
target_sources(collatz PUBLIC FILE_SET HEADERS FILES collatz.h)
set_target_properties(collatz PROPERTIES
  CUDA_SEPARABLE_COMPILATION ON
  CUDA_RESOLVE_DEVICE_SYMBOLS ON)
# Position-independent code can go into a shared library as well as into a program.
set_target_properties(collatz PROPERTIES POSITION_INDEPENDENT_CODE ON)

# CMake adds the runtime by itself only to projects that enable CUDA.
find_package(CUDAToolkit REQUIRED)
target_link_libraries(collatz PRIVATE CUDA::cudart_static)

if(PROJECT_IS_TOP_LEVEL)
  add_executable(app main.cpp)
  target_link_libraries(app PRIVATE collatz)
endif()
