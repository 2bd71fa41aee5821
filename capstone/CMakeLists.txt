# Builds the program app, its five libraries and its plugin.
#
#   cmake -B build && cmake --build build -j
#   cmake --build build --target run     renders build/picture.png
cmake_minimum_required(VERSION 3.25)

set(LAYOUT static CACHE STRING "A file of layouts/, which says how to link")
set(CMAKE_BUILD_TYPE Release CACHE STRING "Without optimisation, the host is slow")
if("$ENV{CUDAARCHS}" STREQUAL "")
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE gpus ERROR_QUIET)
  string(REGEX MATCH "([0-9]+)\\.([0-9])\n" found "${gpus}9.0\n")
  set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_MATCH_1}${CMAKE_MATCH_2}
    CACHE STRING "The GPU to build for: this machine's, or else 90")
endif()

project(tracer LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
find_package(Threads REQUIRED)
include(cmake/OneDeviceLink.cmake)
include(layouts/${LAYOUT}.cmake)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
set(CMAKE_BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
include_directories(src)

add_library(geometry ${LIBRARY_TYPE}
  src/geometry/box.cu
  src/geometry/camera.cu
  src/geometry/object.cu
  src/geometry/shapes.cu)

add_library(sampling ${LIBRARY_TYPE}
  src/sampling/counter.cu
  src/sampling/sampler.cu
  src/sampling/strides.cu)

add_library(materials ${LIBRARY_TYPE}
  src/materials/material.cu
  src/materials/palette.cu)
target_link_libraries(materials PUBLIC sampling)

add_library(bvh ${LIBRARY_TYPE}
  src/bvh/build.cu
  src/bvh/walk.cu)
target_link_libraries(bvh PUBLIC geometry)

add_library(render ${LIBRARY_TYPE}
  src/render/dispatch.cu
  src/render/job.cu
  src/render/passes.cu
  src/render/render.cpp)
target_include_directories(render SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(render PUBLIC geometry sampling PRIVATE bvh materials Threads::Threads)

add_executable(app
  src/program/main.cpp
  src/program/options.cpp
  src/program/picture.cpp
  src/program/plugin.cpp
  src/program/png.cpp
  src/program/scene.cpp)
target_link_libraries(app PRIVATE render ${CMAKE_DL_LIBS})
one_device_link(${DEVICE_LINKED})

add_library(filter MODULE
  src/filter/effects.cu
  src/filter/filter.cu)
one_device_link(filter)

# The status 77 means that there is no GPU, and the host has made the picture.
add_custom_target(run COMMAND sh -c "./app $ARGS || test $? = 77" VERBATIM)
add_dependencies(run app filter)
