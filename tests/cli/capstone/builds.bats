# The capstone's six builds, and `make capstone`. A build from nothing is dear,
# so the layouts of one build system share what objects they can.
load ../../helpers
load ../../checkout

# Enters the checkout that all the builds share, with its tools on PATH.
enter_shared_copy() {
  if [[ ! -d $BATS_FILE_TMPDIR/shared ]]; then
    BATS_FILE_TMPDIR=$BATS_FILE_TMPDIR/shared enter_copy
    cp -a "$ROOT/recipes" .
  fi
  as_a_user
  cd "$BATS_FILE_TMPDIR/shared/link lab" || return
  eval "$("$PYTHON" scripts/lab env)"
  builds=build/capstone/$LAB_CONFIG
}

cleanly() {
  run -0 "$@"
  lacks '[Ww]arning'
}

# through_make_capstone VARIABLE=VALUE...
through_make_capstone() {
  cleanly make capstone "$@"
  [[ -s ${lines[-1]##* } ]] || fail "the last line names no picture:" "$output"
}

# make_from_static LAYOUT FOLDER...: starts from those folders of the static layout's objects.
make_from_static() {
  build_once make static
  mkdir "$builds/make-$1"
  (cd "$builds/make-static" && cp -a "${@:2}" "../make-$1")
  cleanly make -C capstone -j"$(nproc)" NVCC=nvcc LAYOUT="$1" B="../$builds/make-$1"
}

build_make_static() { through_make_capstone; }
build_make_shared() { make_from_static shared geometry sampling materials bvh render filter program; }
build_make_lto() { make_from_static lto program; }

# CMake's objects cannot be moved, so the static layout is built in the shared one's folder.
# There they differ only by NAME_EXPORTS, which no source reads.
build_cmake_static() {
  echo 'cmake_language(DEFER CALL set_target_properties geometry sampling materials bvh render
    PROPERTIES DEFINE_SYMBOL "")' >no-exports.cmake
  cleanly cmake -S capstone -B "$builds/cmake-shared" -DCMAKE_PROJECT_INCLUDE="$PWD/no-exports.cmake"
  cleanly cmake --build "$builds/cmake-shared" -j"$(nproc)"
  cp -a "$builds/cmake-shared" "$builds/cmake-static"
}
build_cmake_shared() {
  build_once cmake static
  rm "$builds"/cmake-shared/{*.a,CMakeFiles/app.dir/cmake_device_link.o}
  through_make_capstone BUILD=cmake LAYOUT=shared
}
build_cmake_lto() { through_make_capstone BUILD=cmake LAYOUT=lto; }

# build_once SYSTEM LAYOUT
build_once() {
  local mark=$BATS_FILE_TMPDIR/$1-$2
  [[ ! -e $mark.done ]] || return 0
  mkdir "$mark" || fail "the $2 layout failed with $1 in an earlier test"
  "build_$1_$2"
  touch "$mark.done"
}

# built SYSTEM LAYOUT: enters the folder that has the program.
built() {
  [[ $1 == make ]] || need cmake
  [[ $2 != lto ]] || need lto
  enter_shared_copy
  build_once "$@"
  cd "$builds/$1-$2" || return
}

is_sound() {
  local linked=app
  built "$@"
  rm -f picture-by-host.png
  run -77 env CUDA_VISIBLE_DEVICES=-1 ./app --width 32 --samples 1
  shows '^picture-by-host.png: 32 x 18, .* on the host$'
  prints PNG head -c 4 picture-by-host.png

  # Only virtual functions call it, and nvlink has been seen to drop it without a word.
  [[ $2 != shared ]] || linked=librender.so
  [[ $2 == lto ]] || prints 'Function _ZN6tracer7Sampler9on_sphereEv:' cuobjdump -res-usage "$linked"
  prints '^No CUDA link problem found\.$' linklab inspect .
}

matches_the_host() {
  need gpu
  built "$@"
  prints "^The GPU's picture matches the host's" ./app --check-only
}

@test "Make builds the static layout" { is_sound make static; }
@test "Make builds the shared layout" { is_sound make shared; }
@test "Make builds the LTO layout" { is_sound make lto; }
@test "CMake builds the static layout" { is_sound cmake static; }
@test "CMake builds the shared layout" { is_sound cmake shared; }
@test "CMake builds the LTO layout" { is_sound cmake lto; }

@test "Make's static layout is right on the GPU" { matches_the_host make static; }
@test "Make's shared layout is right on the GPU" { matches_the_host make shared; }
@test "Make's LTO layout is right on the GPU" { matches_the_host make lto; }
@test "CMake's static layout is right on the GPU" { matches_the_host cmake static; }
@test "CMake's shared layout is right on the GPU" { matches_the_host cmake shared; }
@test "CMake's LTO layout is right on the GPU" { matches_the_host cmake lto; }

# --- `make capstone` itself. None of this compiles. ---

# with_program STATUS: enters a checkout whose capstone only exits with that status.
with_program() {
  enter_copy
  printf '#!/bin/sh\nexit %s\n' "$1" >capstone/app
  # shellcheck disable=SC2016  # These are make's variables.
  printf 'all:\n\tinstall -D app $B/app\n' >capstone/Makefile
}

@test "make capstone refuses an unknown layout or build system" {
  enter_copy
  one_clear_line 'LAYOUT=dynamic is not one of: static shared lto' make capstone LAYOUT=dynamic
  one_clear_line 'LAYOUT=static lto is not one of' make capstone LAYOUT='static lto'
  one_clear_line 'BUILD=ninja is not one of: make cmake' make capstone BUILD=ninja
  [[ ! -e build/capstone ]]
}

@test "make capstone refuses LTO at once if the toolkit cannot link it" {
  if support need lto 2>/dev/null; then skip "this toolkit can link device LTO"; fi
  enter_copy
  one_clear_line 'cannot link device LTO.*CUDA=' make capstone LAYOUT=lto
  [[ ! -e build/capstone ]]
}

@test "make capstone takes neither LAYOUT nor BUILD from the environment" {
  with_program 0
  prints "^The GPU's picture is build/capstone/\w+/make-static/picture.png$" \
    env BUILD=x86_64-conda-linux-gnu LAYOUT=us make capstone
}

@test "make capstone marks the host's picture, and REQUIRE_GPU=1 refuses it" {
  with_program 77
  prints 'no GPU, so the host made the picture: .*/picture-by-host.png$' make capstone
  fails_with '^error: no GPU, and REQUIRE_GPU=1' make capstone REQUIRE_GPU=1
}

@test "make capstone fails with a wrong picture, and with a failed build" {
  with_program 1
  run ! make capstone
  lacks 'picture'
  sed -i 's/exit 1/exit 0/' build/capstone/*/make-static/app
  printf 'all:\n\tfalse\n' >capstone/Makefile
  run ! make capstone
  lacks 'picture'
}

@test "make capstone keeps each architecture apart, and make clean removes them" {
  with_program 0
  run -0 make capstone ARCH="$OLD_ARCH"
  run -0 make capstone ARCH="$NEW_ARCH"
  programs=(build/capstone/*/make-static/app)
  ((${#programs[@]} == 2))
  run -0 make clean
  [[ ! -e build ]]
}
