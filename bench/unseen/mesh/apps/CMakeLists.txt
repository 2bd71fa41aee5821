add_executable(refine refine.cu)
target_link_libraries(refine PRIVATE Mesh::geometry)
set_property(TARGET refine PROPERTY CUDA_SEPARABLE_COMPILATION ON)
