# Writing the renderer's build, in three stages.
load ../../helpers
load ../../checkout
load ../../exercise

setup() {
  export LAB_WORK=$BATS_TEST_TMPDIR/work
  solutions=$BATS_TEST_DIRNAME/solutions
}

start_stage() {
  CASE=build-$1
  prints "Exercise $CASE" lab start "$CASE"
  cd "$LAB_WORK/$CASE" || return
}

@test "a stage starts with the sources and no build, which may not be edited" {
  start_stage 1
  prints '^GNUmakefile, src$' ls -m
  not_solved 'neither a Makefile nor a CMakeLists.txt'
  fails_with 'no Makefile or CMakeLists.txt here yet' make
  prints 'Hint 1 of 3' make hint
  echo 'int more;' >>src/bvh/walk.cu
  not_solved 'src/bvh/walk.cu stays as it is'
}

@test "the hints solve stages 1 and 2, and one stage's build does not solve the next" {
  start_stage 1
  cp "$solutions/common.mk" .
  sed 's/$/\r/' "$solutions/program.mk" >Makefile
  sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' src/program/png.h
  solved

  start_stage 2
  not_solved 'the objects of geometry are in libgeometry.a'
  # shellcheck disable=SC2016  # This is make's variable.
  sed 's/objects,program)/objects,program $(LIBRARIES)) |/' "$solutions/static.mk" >Makefile
  not_solved 'app takes the code of geometry from libgeometry.a'
  cp "$solutions/static.mk" Makefile
  solved
  prints '^ +build-2 .* solved$' lab listing
}

@test "stage 3 takes shared libraries, and not static ones" {
  start_stage 3
  cp -r "$ROOT"/capstone/{Makefile,layouts} .
  not_solved 'app loads the code of geometry from libgeometry.so'
  sed -i 's/^LAYOUT = static/LAYOUT = shared/' Makefile
  solved
}

@test "an option that silences a linker is seen in a CMake build too" {
  need cmake
  start_stage 1
  echo 'int main() { return 77; }' >stub.cpp
  [[ -z $(nvidia-smi -L 2>/dev/null) ]] || sed -i s/77/0/ stub.cpp
  printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(stub CXX)' \
    'add_executable(app stub.cpp)' 'target_link_options(app PRIVATE LINKER:-z,muldefs)' >CMakeLists.txt
  not_solved 'the option muldefs only hides'
}
