cmake_minimum_required(VERSION 3.23)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 89)
endif()
project(effects LANGUAGES CXX CUDA)

add_library(fx_common STATIC)
target_sources(fx_common PRIVATE common/color.cu common/registry.cpp)
target_include_directories(fx_common PUBLIC common)
set_property(TARGET fx_common PROPERTY CUDA_SEPARABLE_COMPILATION TRUE)
set_property(TARGET fx_common PROPERTY POSITION_INDEPENDENT_CODE TRUE)

add_subdirectory(plugins)

add_executable(fxhost host.cpp)
target_link_libraries(fxhost PRIVATE ${CMAKE_DL_LIBS})
