cmake_minimum_required(VERSION 3.20)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 80)
endif()
project(microbench LANGUAGES CXX CUDA)

# The checksum is shared with the host, and is compiled for both.
set_source_files_properties(support/checksum.cpp PROPERTIES LANGUAGE CUDA)
add_library(support STATIC support/checksum.cpp)
target_include_directories(support PUBLIC support)

file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.cu)
set(gpu_targets support)
foreach(source IN LISTS benchmarks)
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE support)
  list(APPEND gpu_targets bench_${name})
endforeach()

set_target_properties(${gpu_targets} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
