cmake_minimum_required(VERSION 3.18...3.28)
project(graphwalk CXX)

option(GW_NESTED "Launch kernels from kernels" ON)
option(GW_PROFILE "Keep line numbers for the profiler" OFF)
set(GW_GPU 80 CACHE STRING "Compute capability")

set(CMAKE_CUDA_ARCHITECTURES ${GW_GPU})
enable_language(CUDA)

set(GW_SOURCES src/main.cpp src/degree.cu)
if(GW_NESTED)
  list(APPEND GW_SOURCES src/bfs_nested.cu)
else()
  list(APPEND GW_SOURCES src/bfs_flat.cu)
endif()

add_executable(graphwalk ${GW_SOURCES})

if(GW_NESTED)
  set_target_properties(graphwalk PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
else()
  set_target_properties(graphwalk PROPERTIES CUDA_SEPARABLE_COMPILATION OFF)
endif()

if(GW_PROFILE)
  target_compile_options(graphwalk PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
endif()
