cmake_minimum_required(VERSION 3.25)

# A default only: CUDAARCHS and -DCMAKE_CUDA_ARCHITECTURES both win over it.
if("$ENV{CUDAARCHS}" STREQUAL "")
  set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "GPUs to build for")
endif()
project(powers VERSION 1.0.0 LANGUAGES CXX CUDA)
option(BUILD_SHARED_LIBS "Build shared libraries" ON)
include(cmake/OneDeviceLink.cmake)

# Installed libraries find each other in their own folder, and the CUDA runtime
# where it was at the build.
set(CMAKE_INSTALL_RPATH $ORIGIN)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# The diamond: squares and cubes both use the device variable of counter.
add_library(counter counter.cu)
add_library(squares squares.cu)
add_library(cubes cubes.cu)
target_link_libraries(squares PUBLIC counter)
target_link_libraries(cubes PUBLIC counter)

# A last library has the device link, for users that have no kernels.
add_library(sums SHARED sums.cpp)
target_link_libraries(sums PUBLIC squares cubes)
one_device_link(sums)

set(libraries counter squares cubes sums)
foreach(library IN LISTS libraries)
  add_library(powers::${library} ALIAS ${library})
  target_sources(${library} PUBLIC FILE_SET HEADERS FILES ${library}.h)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  add_executable(client client.cpp)
  target_link_libraries(client PRIVATE powers::sums)

  # A program whose kernels call the libraries has the device link itself.
  add_executable(app main.cu)
  target_link_libraries(app PRIVATE powers::squares powers::cubes)
  one_device_link(app)
endif()

# What find_package(powers) reads in another project.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/powers)
write_basic_package_version_file(powers-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(TARGETS ${libraries} EXPORT powers-targets FILE_SET HEADERS)
one_device_link_install(powers-targets counter squares cubes)
install(EXPORT powers-targets NAMESPACE powers:: DESTINATION ${package_dir})
install(FILES cmake/OneDeviceLink.cmake cmake/powers-config.cmake
  ${PROJECT_BINARY_DIR}/powers-config-version.cmake DESTINATION ${package_dir})
