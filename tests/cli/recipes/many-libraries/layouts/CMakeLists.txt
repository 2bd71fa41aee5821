# A diamond with no mark. A test adds a few lines, and only configures it.
cmake_minimum_required(VERSION 3.25)
project(layouts LANGUAGES CXX CUDA)
include(${RECIPE}/cmake/OneDeviceLink.cmake)
set(cu ${RECIPE}/counter.cu)
set(cpp ${RECIPE}/client.cpp)

add_library(base ${cu})
add_library(left ${cu})
add_library(right ${cu})
target_link_libraries(left PRIVATE base)
target_link_libraries(right PRIVATE base)
add_executable(app ${cpp})

function(add_last name)
  add_library(${name} SHARED ${cpp})
  target_link_libraries(${name} ${ARGN})
  one_device_link(${name})
endfunction()

cmake_language(EVAL CODE "$ENV{LAYOUT}")
