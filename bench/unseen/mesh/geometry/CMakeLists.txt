add_library(mesh_geometry src/area.cu)
add_library(Mesh::geometry ALIAS mesh_geometry)
target_include_directories(mesh_geometry
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(mesh_geometry
  PROPERTIES
    OUTPUT_NAME meshgeo
    CUDA_SEPARABLE_COMPILATION ON
    CUDA_STANDARD 17)
