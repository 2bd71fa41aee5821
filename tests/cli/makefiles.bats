# A variant's Makefile, used directly, behaves as a good Makefile should.
load ../helpers
load ../checkout

FIXED=cases/03-missing-dlink/fixed
BUILT=build/03-missing-dlink/fixed

setup() { enter_copy; }

# quick_rules: two rules for $FIXED that need no nvcc, in place of its own.
quick_rules() {
  echo 'int main() {}' >"$FIXED/main.cpp"
  # shellcheck disable=SC2016  # The variables are make's.
  printf '%s\n' 'include ../../../common.mk' "${1-}main.o: main.cpp" $'\t$(CXX) -c $< -o $@' \
    "${1-}app: ${1-}main.o" $'\t$(CXX) $^ -o $@' >"$FIXED/Makefile"
}

@test "with no Python it is safe under -j, writes only to build/, and rebuilds what changed" {
  rm -r scripts .toolchain
  unset CUDA LAB_CUDA
  run -0 make -j8 -C "$FIXED"
  [[ -x $BUILT/app && ! -e .toolchain ]]
  silently diff -r cases/03-missing-dlink "$ROOT/cases/03-missing-dlink"
  prints 'Nothing to be done' make -C "$FIXED"
  run -0 make -q -C "$FIXED"

  touch cases/03-missing-dlink/src/main.cpp
  prints 'main\.cpp' make -C "$FIXED"
  lacks 'file\.cu'

  prints 'fuse-ld=bfd.* -o app' make -C "$FIXED" LINKER=bfd
  lacks 'file\.cu|main\.cpp'

  touch cases/03-missing-dlink/src/file.h
  prints 'file\.cu' make -n -C "$FIXED" LINKER=bfd
  shows 'main\.cpp'
}

@test "another ARCH or another NVCC rebuilds, with or without \$(O)/" {
  printf '#!/bin/sh\nexec "%s" "$@"\n' "$(command -v nvcc)" >'my nvcc'
  chmod +x 'my nvcc'
  unset CUDA LAB_CUDA
  local prefix
  for prefix in '' "\$(O)/"; do
    quick_rules "$prefix"
    run -0 make -C "$FIXED"
    prints 'Nothing to be done' make -C "$FIXED"
    prints 'main\.cpp' make -C "$FIXED" ARCH="$OTHER_ARCH"
    prints 'main\.cpp' make -C "$FIXED" ARCH="$OTHER_ARCH" NVCC="$PWD/my nvcc"
    rm -r build
  done
}

@test "one product can be asked for by its path" {
  quick_rules
  run -0 make -C "$FIXED" "../../../$BUILT/main.o"
  [[ -e $BUILT/main.o && ! -e $BUILT/app ]]
}

@test "the user's locale and compiler variables do not change the outcome" {
  export LANGUAGE=fr LC_ALL=C.UTF-8 CXX=/no/such/compiler CUDA=/opt/cuda ARCH=x86_64
  export NVCC_APPEND_FLAGS=--no-such-flag NVCC_PREPEND_FLAGS=--no-such-flag CXXFLAGS=-bad
  export LDFLAGS=-bad CPATH=$PWD/traps
  mkdir traps
  echo '#error CPATH was used' >traps/vector
  fails_with 'undefined reference to .__cudaRegisterLinkedBinary_' \
    make -C cases/03-missing-dlink/broken
}

@test "the default ARCH is that of the GPU, else sm_90" {
  unset ARCH LAB_ARCH
  mkdir bin
  printf '#!/bin/sh\necho 8.6\n' >bin/nvidia-smi
  chmod +x bin/nvidia-smi
  PATH=$PWD/bin:$PATH
  with_driver 0
  prints '-arch=sm_86 ' make -n -C "$FIXED"
  with_driver 100
  printf '#!/bin/sh\necho No devices were found\n' >bin/nvidia-smi
  prints '-arch=sm_90 ' make -n -C "$FIXED"
}

@test "make and the runner agree on the other architectures" {
  local arch variables
  for arch in sm_75 sm_86 sm_90; do
    variables=$(LAB_ARCH=$arch "$PYTHON" scripts/lab env | grep -oE '(OTHER|OLD|NEW)_ARCH=\w+' | xargs)
    # shellcheck disable=SC2016  # The variables are make's.
    prints "^$variables$" make -s -C "$FIXED" ARCH=$arch show \
      --eval 'show: ; @echo $(foreach v,OTHER_ARCH OLD_ARCH NEW_ARCH,$v=$($v))'
  done
}

@test "a bad setting stops it with the reason" {
  fails_with 'ARCH=ninety is not an architecture' make -C "$FIXED" ARCH=ninety
  fails_with 'O must be one folder' make -C "$FIXED" O=
  [[ ! -e build ]]
}

@test "make -n changes nothing" {
  rm -r .toolchain
  listing() { find . -printf '%p %T@\n' | sort; }
  local before goal variant
  before=$(listing)
  for variant in "$FIXED" cases/06-*/broken cases/20-*/fixed; do
    for goal in all clean; do run -0 make -n -C "$variant" "$goal" CUDA=12.4; done
  done
  run -0 make -n case-3 test clean distclean fetch lint
  [[ $(listing) == "$before" ]]
}

@test "no value of O makes a build, a dry run or a clean remove someone's file" {
  local prefix folder=$BATS_TEST_TMPDIR/mine
  for prefix in '' "\$(O)/"; do
    quick_rules "$prefix"
    mkdir "$folder"
    touch "$folder"/{notes.txt,mine.o,main.o}
    run -0 make -n -C "$FIXED" O="$folder"
    run -0 make -C "$FIXED" O="$folder" clean
    [[ $(cd "$folder" && shopt -s dotglob && echo *) == 'main.o mine.o notes.txt' ]]
    fails_with 'already has a file called main.o' make -C "$FIXED" O="$folder"
    [[ -e $folder/main.o && ! -s $folder/main.o ]]
    rm "$folder/main.o"
    run -0 make -C "$FIXED" O="$folder"
    [[ -x $folder/app ]]
    prints 'Nothing to be done' make -C "$FIXED" O="$folder"
    run -0 make -C "$FIXED" O="$folder" clean
    [[ -e $folder/mine.o && -e $folder/notes.txt && ! -e $folder/app ]]
    echo 'my program' >"$folder/app"
    fails_with 'already has a file called app' make -C "$FIXED" O="$folder"
    run -0 make -C "$FIXED" O="$folder" clean
    prints '^my program$' cat "$folder/app"
    run -0 make -C "$FIXED" O=. all clean
    [[ -e $FIXED/Makefile && -e $FIXED/main.cpp && ! -e $FIXED/app ]]
    rm -r "$folder"
  done
}

@test "a tilde that the shell left in O means the home folder" {
  local prefix home=$BATS_TEST_TMPDIR/home
  for prefix in '' "\$(O)/"; do
    quick_rules "$prefix"
    mkdir "$home"
    HOME=$home run -0 make -C "$FIXED" 'O=~/x'
    [[ -x $home/x/app ]]
    rm -r "$home"
  done
  fails_with 'home folder that does not exist' make -C "$FIXED" 'O=~no-such-user/x'
  silently find cases -name '~*'
}

@test "a copy never replaces someone's file" {
  mkdir mine
  echo mine >mine/Makefile
  fails_with 'already has a file called Makefile' make -C "$FIXED" O=../../../mine
  prints '^mine$' cat mine/Makefile
}

@test "an edited copy is neither replaced nor removed" {
  quick_rules
  run -0 make -C "$FIXED"
  echo '// in the source' >>"$FIXED/main.cpp"
  run -0 make -C "$FIXED"
  echo '// my edit' >>"$BUILT/main.cpp"
  fails_with 'main.cpp has been edited' make -C "$FIXED"
  fails_with 'main.cpp has been edited' make -C cases/08-missing-rdc/fixed O="../../../$BUILT"
  cp "$ROOT/$FIXED/Makefile" "$FIXED"
  rm "$FIXED/main.cpp"
  prints 'you edited is kept in .*fixed.edited-1' make case-3
  prints '// my edit' cat "$BUILT.edited-1/main.cpp"
}

@test "a Makefile that sets O to its own folder builds there, and loses nothing" {
  quick_rules
  sed -i "1a O := ." "$FIXED/Makefile"
  run -0 make -C "$FIXED"
  [[ -x $FIXED/app && -e $FIXED/main.cpp ]]
  sed -i "s/^O := .*/O := \$(CURDIR)/" "$FIXED/Makefile"
  run make -C "$FIXED" all clean
  [[ -e $FIXED/Makefile && -e $FIXED/main.cpp ]]
}

@test "an exported case needs only make, nvcc and g++, and is never overwritten" {
  prints '^dist/21-missing-cudart$' make export-21
  cp -r dist/21-missing-cudart "$BATS_TEST_TMPDIR/bug report"
  run -0 make export-21
  echo '// mine' >>dist/21-missing-cudart/broken/main.cu
  fails_with 'differs from the case' make export-21
  run -0 make clean
  prints '// mine' cat dist/21-missing-cudart/broken/main.cu

  cd "$BATS_TEST_TMPDIR/bug report"
  unset CUDA LAB_CUDA
  fails_with 'undefined reference to .cudaMalloc' make -C broken PYTHON=false
  run -0 make -C fixed PYTHON=false
  [[ -x fixed/app ]]
}
