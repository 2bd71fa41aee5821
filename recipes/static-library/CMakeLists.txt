cmake_minimum_required(VERSION 3.25)

# A default only: CUDAARCHS and -DCMAKE_CUDA_ARCHITECTURES both win over it.
if("$ENV{CUDAARCHS}" STREQUAL "")
  set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "GPUs to build for")
endif()
project(static_library VERSION 1.0.0 LANGUAGES CXX CUDA)

add_library(geometry STATIC geometry.cu)
add_library(geometry::geometry ALIAS geometry)
target_sources(geometry PUBLIC FILE_SET HEADERS FILES geometry.cuh)
# Position-independent code can go into a shared library as well as into a program.
set_target_properties(geometry PROPERTIES
  CUDA_SEPARABLE_COMPILATION ON
  POSITION_INDEPENDENT_CODE ON)

# The caller needs the property too. CMake then device-links once, there.
if(PROJECT_IS_TOP_LEVEL)
  add_executable(app main.cu)
  set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
  target_link_libraries(app PRIVATE geometry::geometry)
endif()

# What find_package(geometry) reads in another project.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/geometry)
write_basic_package_version_file(geometry-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(TARGETS geometry EXPORT geometry FILE_SET HEADERS)
install(EXPORT geometry FILE geometry-config.cmake NAMESPACE geometry::
  DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/geometry-config-version.cmake
  DESTINATION ${package_dir})
