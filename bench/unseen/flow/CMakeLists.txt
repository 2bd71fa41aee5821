cmake_minimum_required(VERSION 3.22)
set(CMAKE_CUDA_ARCHITECTURES "86" CACHE STRING "The GPUs to build for")
project(flow CXX CUDA)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(FlowHelpers)

flow_add_library(NAME eos SOURCES eos/ideal_gas.cu RELOCATABLE)
flow_add_library(NAME limiter SOURCES limiter/minmod.cu RELOCATABLE)
flow_add_library(
  NAME solver
  SOURCES solver/flux.cu
  DEPENDS flow_eos flow_limiter
  RELOCATABLE)

add_executable(shock_tube shock_tube.cpp)
target_link_libraries(shock_tube PRIVATE flow_solver)
