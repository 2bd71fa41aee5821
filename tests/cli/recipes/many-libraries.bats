# CMake builds each project twice: shared libraries with one generator, and static
# ones with the other. Every folder has a space in its name.
# shellcheck disable=SC2016  # CMake expands the layouts' variables.
load recipe

RECIPE=$ROOT/recipes/many-libraries
PROJECTS=$BATS_TEST_DIRNAME/many-libraries
BOTH_ARCHS="${OLD_ARCH#sm_};${NEW_ARCH#sm_}"
NINJA=Ninja
command -v ninja >/dev/null || NINJA='Unix Makefiles'

# GNU ld does not escape a space in its list of dependencies, so CMake would link each time.
NO_LIST=-DCMAKE_LINK_DEPENDS_USE_LINKER=OFF

build_recipe() {
  copy_recipe many-libraries
  case $1 in
    shared) cmake_build -G "$NINJA" -DCMAKE_CUDA_ARCHITECTURES="$BOTH_ARCHS" "$NO_LIST" ;;
    static) cmake_build -G 'Unix Makefiles' -DBUILD_SHARED_LIBS=OFF ;;
  esac
  printf '%s\n' "$output" >build/first.log
}

build_graphs() {
  cp -R "$PROJECTS/graphs/." .
  cp "$RECIPE/cmake/OneDeviceLink.cmake" .
  case $1 in
    shared) cmake_build -G 'Unix Makefiles' -DBUILD_SHARED_LIBS=ON "$NO_LIST" ;;
    static) cmake_build -G "$NINJA" -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON ;;
  esac
}

# enter recipe|graphs shared|static
enter() {
  need cmake
  [[ $* != 'graphs static' ]] || need lto
  once "$1 $2" "build_$1" "$2"
  cd build || return
}

# The prefix is moved. One project is the README's, and one never enables CUDA.
build_users() {
  local users=$PWD
  enter recipe "$1"
  run -0 cmake --install . --prefix "$users/staged"
  cd "$users" || return
  mv staged 'moved prefix'
  mkdir kernels plain plain/program
  cd kernels || return
  other_project many-libraries
  cmake_build -DCMAKE_PREFIX_PATH="$users/moved prefix"
  cd ../plain || return
  cp "$RECIPE/client.cpp" program
  printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(plain LANGUAGES CXX)' \
    'add_subdirectory(program)' >CMakeLists.txt
  printf '%s\n' 'find_package(powers REQUIRED)' 'add_executable(client client.cpp)' \
    'target_link_libraries(client PRIVATE powers::sums)' >program/CMakeLists.txt
  cmake_build -DCMAKE_PREFIX_PATH="$users/moved prefix"
}
users_of() {
  need cmake
  once "users of $1" build_users "$1"
}

installed_by_make() {
  local project=$PWD
  built many-libraries make
  run -0 recipe_make install PREFIX="$project/my prefix"
  cd "$project" || return
  cp "$RECIPE/client.cpp" .
  silently "$HOST_CXX" -I'my prefix/include' client.cpp -L'my prefix/lib' -lsums \
    -Wl,-rpath,"$PWD/my prefix/lib" -o client
}

has_device_link() { prints ' [Tt] __cudaRegisterLinkedBinary_\w*counter_cu' nm "$1"; }
has_no_device_link() {
  run -0 nm "$1"
  lacks ' [Tt] __cudaRegisterLinkedBinary_'
}

# loads FILE...: the loader finds every library and every symbol, with no help.
loads() {
  local file
  for file; do
    prints 'libc\.so' env -u LD_LIBRARY_PATH ldd -r "$file"
    lacks 'not found|undefined symbol'
  done
}

inspect_is_silent() {
  local file
  for file; do prints 'No CUDA link problem found' linklab inspect "$file"; done
}

does_nothing() {
  run -0 cmake --build .
  lacks 'Building|Linking'
}

# configure_layout ON|OFF LINES, where the first is BUILD_SHARED_LIBS
configure_layout() {
  LAYOUT=$2 cmake --no-warn-unused-cli -S "$PROJECTS/layouts" -B "$BATS_FILE_TMPDIR/layouts" \
    -DRECIPE="$RECIPE" -DBUILD_SHARED_LIBS="$1" 2>&1 | tr -s '\n ' ' '
  return "${PIPESTATUS[0]}"
}
refuses() { fails_with "$1" configure_layout "${@:2}"; }

@test "the device link is in the program and in the last library, and nowhere else" {
  linked_once() {
    has_device_link app
    has_device_link libsums.so
    for file in client lib{counter,squares,cubes}.*; do has_no_device_link "$file"; done
    loads ./app ./client ./libsums.so
  }
  built many-libraries make
  linked_once
  for kind in shared static; do
    enter recipe "$kind"
    linked_once
  done
}

@test "CMake compiles each source once, and links for every architecture" {
  for kind in static shared; do
    enter recipe "$kind"
    prints '^4$' grep -c 'Building CUDA object' first.log
  done
  has_code_for_both_archs app
  has_code_for_both_archs libsums.so
}

@test "its Makefile is careful, and any edit remakes both device links" {
  built many-libraries make
  for file in {counter,squares,cubes}.{cu,h}; do
    prints ' -o app.dlink.o' recipe_make -n -W "$file"
    shows ' -o sums.dlink.o'
  done
  makefile_is_careful many-libraries
}

@test "under CMake an edit remakes the device link, and a second build does nothing" {
  enter recipe shared
  does_nothing
  touch ../cubes.h
  prints 'Linking .*sums.dir/cmake_device_link.o' cmake --build .
  shows 'Linking .*app.dir/cmake_device_link.o'
  does_nothing

  enter graphs shared
  does_nothing
  echo '__global__ void added_later() {}' >>../lower/base.cu
  run -0 cmake --build .
  for file in chain diamond liblast.so; do prints 'Function.*added_later' cuobjdump -res-usage "$file"; done
  does_nothing
}

@test "a chain, a diamond and a diamond of diamonds link, with host-only libraries between" {
  need cuobjdump
  for kind in shared static; do
    enter graphs "$kind"
    loads ./chain ./diamond ./diamonds
    has_no_device_link diamonds
    prints 'NEEDED +liblast\.so' objdump -p diamonds
    silently find . -path '*_host.dir/cmake_device_link.o'
    prints start_top cuobjdump -symbols liblast.so
  done
}

@test "each linker keeps the last library under --as-needed" {
  enter graphs shared
  for linker in bfd gold lld; do
    command -v "ld.$linker" || continue
    flags="-fuse-ld=$linker -Wl,--as-needed"
    builds_cleanly cmake . -DCMAKE_EXE_LINKER_FLAGS="$flags" -DCMAKE_SHARED_LINKER_FLAGS="$flags"
    builds_cleanly cmake --build . --target diamonds
    loads ./diamonds
  done
}

@test "other projects use it after it is installed and moved" {
  for kind in shared static; do
    users_of "$kind"
    has_device_link kernels/build/app
    has_no_device_link plain/build/program/client
    loads kernels/build/app plain/build/program/client 'moved prefix'/lib*/libsums.so
  done
  once installed installed_by_make
  loads ./client
}

@test "a CUDA error reaches Python" {
  users_of shared
  CUDA_VISIBLE_DEVICES='' fails_with '^sum_powers: .*(driver|device)' \
    "$PYTHON" "$RECIPE/client.py" 'moved prefix'/lib*/libsums.so
}

@test "linklab finds nothing wrong with it" {
  built many-libraries make
  inspect_is_silent app client libsums.so
  for kind in shared static; do
    enter recipe "$kind"
    inspect_is_silent app client
  done
  enter graphs shared
  inspect_is_silent diamonds
}

@test "two device links over one base are refused by name" {
  need cmake
  for shared in ON OFF; do
    refuses 'one and two both hold the device code of layouts/base, and would meet in app' "$shared" '
      add_last(one PRIVATE left)
      add_last(two PRIVATE right)
      target_link_libraries(app one two)'
    refuses 'app and last both hold' "$shared" '
      add_last(last PRIVATE left)
      target_link_libraries(app last)
      one_device_link(app)'
  done
  # CMake would device-link this program unasked, over the same archives.
  refuses 'kernels and last both hold' OFF '
    add_last(last PUBLIC left)
    add_executable(kernels ${cu})
    set_property(TARGET kernels PROPERTY CUDA_SEPARABLE_COMPILATION ON)
    target_link_libraries(kernels last)'
  refuses 'app and last both hold the device code of layouts/objects' ON '
    add_library(objects OBJECT ${cu})
    add_last(last PRIVATE objects)
    target_sources(app PRIVATE $<TARGET_OBJECTS:objects>)
    target_link_libraries(app last)'
  refuses 'app and between both hold' OFF '
    add_library(between SHARED ${cpp})
    target_link_libraries(between PRIVATE left)
    target_link_libraries(app between)
    one_device_link(app)'
}

@test "a device link over an installed last library is refused too" {
  for kind in shared static; do
    users_of "$kind"
    cp -a kernels/CMakeLists.txt "$BATS_TEST_TMPDIR"
    echo 'target_link_libraries(app PRIVATE powers::sums)' >>kernels/CMakeLists.txt
    run cmake kernels/build
    cp -a "$BATS_TEST_TMPDIR/CMakeLists.txt" kernels
    shows 'app and powers::sums both hold'
  done
}

@test "two last libraries may meet if they share no device code" {
  need cmake
  run -0 configure_layout ON '
    add_subdirectory(${RECIPE} powers)
    add_last(last PRIVATE left)
    target_link_libraries(app last powers::sums)'
}

@test "what the module cannot do is refused" {
  need cmake
  marked=$'target_link_libraries(app left)\none_device_link(app)\n'
  set_on_base() { echo "$marked set_property(TARGET base PROPERTY $*)"; }
  refuses 'left must be a program, or a SHARED' OFF 'one_device_link(left)'
  refuses 'base has hidden visibility' ON "$(set_on_base CUDA_VISIBILITY_PRESET hidden)"
  refuses 'base has hidden visibility' ON "$(set_on_base COMPILE_OPTIONS -Xcompiler=-fvisibility=hidden)"
  refuses 'base .* needs the shared CUDA runtime' ON "$(set_on_base CUDA_RUNTIME_LIBRARY Static)"
  refuses 'but base only for 10\.' ON "$(set_on_base CUDA_ARCHITECTURES 10)"
  refuses 'app reaches right only under' ON "$marked"' target_link_libraries(app $<$<CONFIG:Debug>:right>)'
  refuses 'app needs the objects of theirs' ON "$marked"'
    add_library(theirs SHARED IMPORTED)
    set_target_properties(theirs PROPERTIES ODL_CODE other/theirs CUDA_ARCHITECTURES all)
    target_link_libraries(app theirs)'
  refuses 'app loads left, but no device link' ON '
    add_last(last PRIVATE left)
    target_link_libraries(app left)'
}

@test "it is right on the GPU, alone and in the other projects" {
  need gpu
  all_three_right() {
    all_right 100 "$1"
    all_right 100 "$2"
    all_right 100 "$PYTHON" "$RECIPE/client.py" "$3"
  }
  built many-libraries make
  all_three_right ./app ./client ./libsums.so
  once installed installed_by_make
  all_right 100 ./client
  for kind in shared static; do
    enter recipe "$kind"
    all_three_right ./app ./client ./libsums.so
    users_of "$kind"
    all_three_right kernels/build/app plain/build/program/client 'moved prefix'/lib*/libsums.so
  done
}

# Each count is ten times the number of walks that reach base.
@test "the chain, the diamond and the diamond of diamonds are right on the GPU" {
  need gpu
  for kind in shared static; do
    enter graphs "$kind"
    prints '^device 20, host 20$' ./chain
    prints '^device 40, host 40$' ./diamond
    prints '^device 160, host 160$' ./diamonds
  done
}
