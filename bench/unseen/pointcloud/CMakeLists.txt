cmake_minimum_required(VERSION 3.21)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 86)
endif()
project(pointcloud LANGUAGES CXX CUDA)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(CUDAToolkit REQUIRED)
include_directories(SYSTEM ${CUDAToolkit_INCLUDE_DIRS})

file(GLOB LIB_SOURCES
  lib/*.cpp
  lib/*.cu
  lib/cuda/*.cu
)
add_library(${PROJECT_NAME} STATIC ${LIB_SOURCES})

add_executable(downsample tools/downsample.cpp)
target_link_libraries(downsample ${PROJECT_NAME})

add_executable(list_gpus tools/list_gpus.cpp)
target_link_libraries(list_gpus CUDA::cudart_static)

install(TARGETS downsample list_gpus)
