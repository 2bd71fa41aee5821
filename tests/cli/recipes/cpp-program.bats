load recipe

@test "it builds, with the device link in the archive" {
  with_both cpp-program prints ' T __cudaRegisterLinkedBinary_' nm libcollatz.a
}

@test "its Makefile is careful" { makefile_is_careful cpp-program; }

@test "its archive can go into a shared library" {
  with_both cpp-program goes_into_a_shared_library libcollatz.a
}

@test "a C++ project uses it through add_subdirectory" {
  used_through add_subdirectory cpp-program collatz
  prints ' T __cudaRegisterLinkedBinary_' nm app
}

@test "it is right on the GPU, alone and in the other project" {
  need gpu
  with_both cpp-program all_right 1000
  used_through add_subdirectory cpp-program collatz
  all_right 1000
}
