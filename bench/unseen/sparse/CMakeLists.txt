cmake_minimum_required(VERSION 3.24)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75)
endif()
project(sparse LANGUAGES CXX CUDA)

add_library(sparse_options INTERFACE)
target_compile_features(sparse_options INTERFACE cxx_std_17 cuda_std_17)
target_compile_options(sparse_options INTERFACE
  $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)

# The sources are compiled once, for both kinds of library.
add_library(sparse_objs OBJECT src/handle.cpp src/reduce.cu src/spmv.cu)
target_link_libraries(sparse_objs PRIVATE sparse_options)
set_target_properties(sparse_objs PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CUDA_SEPARABLE_COMPILATION ON)

add_library(sparse SHARED $<TARGET_OBJECTS:sparse_objs>)
add_library(sparse_static STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:sparse_objs>)
set_target_properties(sparse sparse_static PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

add_executable(example example.cpp)
target_link_libraries(example PRIVATE sparse)

add_executable(example_static EXCLUDE_FROM_ALL example.cpp)
target_link_libraries(example_static PRIVATE sparse_static)
