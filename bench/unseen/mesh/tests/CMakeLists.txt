add_executable(area_test area_test.cu)
target_link_libraries(area_test PRIVATE Mesh::geometry)
set_property(TARGET area_test PROPERTY CUDA_SEPARABLE_COMPILATION ON)
add_test(NAME area COMMAND area_test)
