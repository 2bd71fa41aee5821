# A chain, a diamond and a diamond of diamonds, linked in many of CMake's ways.
# Names that end in `host` have no device code.
#
#   chain:    link - chain_host - left - base
#   diamond:  waist - (left_host - left | headers - right) - base
#   diamonds: top - (upper_left - waist_host | upper_right) - waist - ...
cmake_minimum_required(VERSION 3.25)
project(graphs LANGUAGES CXX CUDA)
include(OneDeviceLink.cmake)
include_directories(.)

# Its device function calls those of CALLS. Its host function runs those of RUNS.
function(add_node name)
  cmake_parse_arguments(node "" "" "CALLS;RUNS" ${ARGN})
  list(TRANSFORM node_CALLS REPLACE ".+" "CALL(\\0)")
  list(TRANSFORM node_RUNS REPLACE ".+" "RUN(\\0)")
  set(suffix cpp)
  if(node_CALLS)
    set(suffix cu)
  endif()
  configure_file(${PROJECT_SOURCE_DIR}/node.${suffix}.in ${name}.${suffix})
  add_library(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.${suffix})
endfunction()

function(add_program name first)
  add_executable(${name} main.cpp)
  target_compile_definitions(${name} PRIVATE FIRST=run_${first})
  target_link_libraries(${name} PRIVATE graphs::base ${ARGN})
endfunction()

# Every mark comes before its libraries exist.
add_program(chain link link)
one_device_link(chain)
add_program(diamond waist waist)
one_device_link(diamond)

# The program calls nothing in this last library, so --as-needed would drop it.
add_program(diamonds top last)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(last SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
one_device_link(last)
target_link_libraries(last PUBLIC top)

add_subdirectory(upper)
add_subdirectory(lower)
target_link_libraries(link PRIVATE chain_host)
