# Builds recipes outside the checkout, each once for a Bats file.
# shellcheck shell=bash
load ../../helpers

# once NAME COMMAND...: enters a folder in which COMMAND has been run.
once() {
  local folder=$BATS_FILE_TMPDIR/$1
  if [[ ! -e $folder.done ]]; then
    mkdir "$folder" || fail "$1 failed in an earlier test"
    cd "$folder" || return
    "${@:2}"
    touch "$folder.done"
  fi
  cd "$folder" || return
}

copy_recipe() { cp -R "$ROOT/recipes/$1/." "${2:-.}"; }

builds_cleanly() {
  run -0 "$@"
  lacks '[Ww]arning'
}

# The g++ on PATH knows where CUDA is, which a user's does not.
recipe_make() { make CXX="'$HOST_CXX'" "$@"; }

cmake_build() {
  builds_cleanly cmake --no-warn-unused-cli -S . -B build "$@"
  builds_cleanly cmake --build build
}

# A file sets `make_options` and `cmake_options` to build with other settings.
make_options=()
cmake_options=()
build_with_make() {
  copy_recipe "$1"
  builds_cleanly recipe_make "${make_options[@]}"
}
build_with_cmake() {
  copy_recipe "$1"
  cmake_build "${cmake_options[@]}"
}

# built RECIPE make|cmake: enters the folder that has the program.
built() {
  [[ $2 == make ]] || need cmake
  once "$1-$2" "build_with_$2" "$1"
  [[ $2 == make ]] || cd build || return
}

# with_both RECIPE COMMAND...
with_both() {
  local system
  for system in make cmake; do
    built "$1" "$system"
    "${@:2}"
  done
}

# all_right COUNT [COMMAND...]
all_right() {
  (($# > 1)) || set -- "$1" ./app
  prints "^$1 of $1 values are right$" "${@:2}"
}

has_code_for_both_archs() {
  prints "$OLD_ARCH\\b" cuobjdump -lelf "$1"
  shows "$NEW_ARCH\\b"
}

# The Makefile knows when it is up to date, and which files include a header.
# Cleaning removes all that it made and nothing else. None of this compiles.
makefile_is_careful() {
  local header source
  built "$1" make
  cp -a . "$BATS_TEST_TMPDIR/copy"
  cd "$BATS_TEST_TMPDIR/copy" || return
  recipe_make -q "${make_options[@]}"
  while IFS=: read -r source header; do
    prints " $source " recipe_make -n -W "$header" "${make_options[@]}"
  done < <(grep -H '^#include "' ./*.c* | sed -E 's|^./(.*):#include "(.*)"|\1:\2|')

  # The compiler tells it of the headers, so it also knows of one that is added later.
  prints ' -MMD ' recipe_make -n -B "${make_options[@]}"
  output=$(grep -E ' [a-z_]+\.(cu|cpp) ' <<<"$output" | grep -v -e ' -MMD -MP ') || true
  lacks .

  touch mine.{o,a,d,so}
  recipe_make clean
  rm mine.{o,a,d,so}
  diff -r . "$ROOT/recipes/$1"
}

# goes_into_a_shared_library ARCHIVE: ld takes every member, which it does only with -fPIC.
goes_into_a_shared_library() {
  silently "$HOST_CXX" -shared -Wl,-z,text,--whole-archive "$1" -Wl,--no-whole-archive \
    -o "$BATS_TEST_TMPDIR/libwhole.so"
}

# --- A library in another project, whose CMakeLists.txt is the one in its README ---

other_project() {
  cp "$ROOT/recipes/$1"/main.c* .
  [[ ! -e $ROOT/recipes/$1/check.h ]] || cp "$ROOT/recipes/$1/check.h" .
  # shellcheck disable=SC2016  # These are Markdown's backticks.
  sed -n '/^```cmake$/,/^```$/{/^```/!p}' "$ROOT/recipes/$1/README.md" >CMakeLists.txt
}

# The prefix is moved, so the package may not depend on where it was installed.
through_find_package() {
  local project=$PWD
  other_project "$1"
  built "$1" cmake
  run -0 cmake --install . --prefix "$project/staged"
  cd "$project" || return
  mv staged 'moved prefix'
  cmake_build -DCMAKE_PREFIX_PATH="$PWD/moved prefix"
}

through_add_subdirectory() {
  other_project "$1"
  copy_recipe "$1" "$2"
  sed -i "s/^find_package.*/add_subdirectory($2)/" CMakeLists.txt
  cmake_build
}

# used_through find_package|add_subdirectory RECIPE LIBRARY
used_through() {
  need cmake
  once "$1" "through_$1" "${@:2}"
  cd build || return
}

# --- Python extensions ---

# Installs a recipe in ./installed, from the packages that are already there.
pip_install() {
  copy_recipe "$1"
  run -0 "$PYTHON" -m pip install --verbose --no-build-isolation --no-index --no-deps \
    --no-cache-dir --target installed .
}

installed_python() { PYTHONPATH=installed "$PYTHON" "$@"; }
