cmake_minimum_required(VERSION 3.24)
include(cmake/gpu.cmake)
project(tomography LANGUAGES CXX CUDA)

include(FetchContent)
FetchContent_Declare(fastmath SOURCE_DIR ${CMAKE_CURRENT_LIST_DIR}/third_party/fastmath)
FetchContent_MakeAvailable(fastmath)

add_executable(recon src/recon.cpp src/project.cu src/backproject.cu)
target_link_libraries(recon PRIVATE fastmath::fastmath)
set_target_properties(recon PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
