macro(add_effect name)
  add_library(${name} MODULE ${name}.cu)
  target_link_libraries(${name} PRIVATE fx_common)
  set_target_properties(${name} PROPERTIES PREFIX "" CUDA_SEPARABLE_COMPILATION TRUE)
endmacro()

add_effect(sepia)
