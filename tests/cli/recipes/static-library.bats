load recipe

setup() { make_options=(ARCHS="${OLD_ARCH#sm_} ${NEW_ARCH#sm_}"); }

installed_by_make() {
  local project=$PWD
  other_project static-library
  built static-library make
  run -0 recipe_make install "${make_options[@]}" DESTDIR="$project" PREFIX=/prefix
  cd "$project" || return
  silently nvcc -arch="$ARCH" -rdc=true -Iprefix/include main.cu -Lprefix/lib -lgeometry -o app
}

@test "it builds, with no device-link object in the archive" {
  relocatable_only() {
    prints ' U __cudaRegisterLinkedBinary_' nm libgeometry.a
    lacks ' T __cudaRegisterLinkedBinary_'
  }
  with_both static-library relocatable_only
}

@test "Make builds for a list of architectures, and rebuilds for another list" {
  built static-library make
  has_code_for_both_archs app
  prints ' -dc geometry.cu' recipe_make -n ARCH="$ARCH"
  shows ' -dc main.cu'
}

@test "its Makefile is careful" { makefile_is_careful static-library; }

@test "its archive can go into a shared library" {
  with_both static-library goes_into_a_shared_library libgeometry.a
}

@test "Make follows a header that is added later, and goes on when it is removed" {
  built static-library make
  cp -a . "$BATS_TEST_TMPDIR/copy"
  cd "$BATS_TEST_TMPDIR/copy"
  echo '#define GAIN 1' >gain.cuh
  sed -i '1i #include "gain.cuh"' geometry.cu
  run -0 recipe_make "${make_options[@]}" geometry.o
  prints ' -dc geometry.cu' recipe_make -n -W gain.cuh "${make_options[@]}" geometry.o
  rm gain.cuh
  sed -i 1d geometry.cu
  prints ' -dc geometry.cu' recipe_make -n "${make_options[@]}" geometry.o
}

@test "another project uses it after make install" {
  once installed installed_by_make
  prints 'Function.*distance' cuobjdump -res-usage app
}

@test "another project uses it through find_package and through add_subdirectory" {
  for way in find_package add_subdirectory; do
    used_through "$way" static-library geometry
    prints 'Function.*distance' cuobjdump -res-usage app
  done
}

@test "it is right on the GPU, alone and in the other projects" {
  need gpu
  with_both static-library all_right 64
  once installed installed_by_make
  all_right 64
  for way in find_package add_subdirectory; do
    used_through "$way" static-library geometry
    all_right 64
  done
}
