# The front door's commands, and what they say to bad input.
load ../helpers
load ../checkout

setup() { enter_copy; }

@test "help and list start no compiler and fetch nothing" {
  rm -r .toolchain
  mkdir traps
  local tool
  for tool in nvcc g++ gcc cmake; do
    printf '#!/bin/sh\ntouch "%s/started"\n' "$PWD" >"traps/$tool"
    chmod +x "traps/$tool"
  done
  PATH=$PWD/traps:$PATH prints 'make case-N' make
  PATH=$PWD/traps:$PATH prints '^ +5 ' make list
  [[ ! -e started && ! -e .toolchain && ! -e build ]]
}

@test "bad input gets one clear line" {
  one_clear_line "no case '99'.*make list" make case-99
  one_clear_line "no case 'x;y'" make 'test-x;y'
  one_clear_line 'ARCH=90 is not an architecture; write it like' make case-1 ARCH=90
  one_clear_line 'does not know ARCH=sm_13; choose from .*sm_80' make case-1 ARCH=sm_13
  one_clear_line 'NVCC=/no/nvcc is not a program' make case-1 NVCC=/no/nvcc
  one_clear_line 'true is not nvcc' make case-1 NVCC=true
  one_clear_line 'CUDA=9.1 cannot be fetched; choose one of 12.0' make case-1 CUDA=9.1
  one_clear_line 'give only one' make case-1 CUDA=12.4 NVCC=nvcc
  one_clear_line 'cannot find no-such-g\+\+' make case-1 CXX=no-such-g++
  one_clear_line 'cannot use CXX=.*false' make case-1 CXX=false
  one_clear_line 'LINKER=mold is unknown' make case-1 LINKER=mold
  one_clear_line 'make diagnose LOG=' make diagnose
  one_clear_line 'make inspect FILES=' make inspect
}

@test "make diagnose and make inspect take odd file names as they are" {
  # shellcheck disable=SC2016  # The name must reach the diagnoser unexpanded.
  local name='-it'\''s a $(shell touch ran) `touch ran`.log'
  echo "ptxas fatal   : Unresolved extern function '_Z4stepf'" >"./$name"
  fails_with 'linklab explain missing-rdc' make diagnose LOG="$name"
  mkdir 'my build'
  echo 'int f() { return 0; }' | g++ -x c++ -c - -o 'my build/f.o'
  prints '1 without device code' make inspect FILES='my build'
  [[ ! -e ran ]]
}

@test "make shell has the chosen tools, whatever ~/.bashrc puts first" {
  mkdir traps
  printf '#!/bin/sh\necho the wrong nvcc\n' >traps/nvcc
  chmod +x traps/nvcc
  printf 'PATH=%q:%s\n' "$PWD/traps" "\$PATH" >.bashrc
  HOME=$PWD prints "release $CUDA_VERSION," setsid -w make shell <<<'nvcc --version'
}

@test "a clone with core.autocrlf=true has LF line ends" {
  command -v git >/dev/null || skip_without_tool "git is not installed"
  cp "$ROOT/.gitattributes" .
  git init -q
  git add .gitattributes Makefile mk
  git -c user.name=test -c user.email=test@example.com commit -qm test
  git -c core.autocrlf=true clone -q . clone
  run -1 grep -rl $'\r' clone/Makefile clone/mk
}

@test "neither clean touches work/" {
  run -0 make try-3
  mkdir -p build
  run -0 make clean
  [[ ! -e build && -d .toolchain ]]
  run -0 make distclean
  [[ ! -e .toolchain && -f work/03-missing-dlink/Makefile ]]
}

# Leaves files of the user's among the project's.
leave_private_files() {
  echo private | tee grades.md docs/grades.md recipes/static-library/.env \
    cases/03-missing-dlink/{src/notes.txt,fixed/mine.cu} >/dev/null
}

# Copies the rest of the project into the copy that `enter_copy` made.
complete_the_copy() {
  cp -a "$ROOT"/{.ci,.clang-format,.gitattributes,.gitignore,.importlinter,.shellcheckrc,bench,recipes,tests} .
  cp "$ROOT"/{README,CONTRIBUTING}.md "$ROOT"/*.{toml,ini} .
}

@test "with no git the tarball holds the whole product, and runs a case when unpacked" {
  complete_the_copy
  echo private | tee grades.md recipes/static-library/.env >/dev/null
  prints 'neither .git nor a MANIFEST' make try-3 dist
  rm grades.md recipes/static-library/.env
  mkdir elsewhere
  tar -xf dist/cuda-link-lab-*.tar.gz -C elsewhere --strip-components=1
  # A checkout may keep the emptied folder of a package that has moved.
  find scripts tests -name __pycache__ -prune -exec rm -r {} +
  find bench scripts tests -type d -empty -delete
  silently diff -r . elsewhere -x __pycache__ -x .toolchain -x work -x dist -x elsewhere -x build -x MANIFEST
  [[ ! -e elsewhere/work && ! -e elsewhere/.toolchain ]]
  lend_tools elsewhere
  prints '^5. The fixed program' make -C elsewhere case-3
}

@test "a tarball and an export hold no file of the user's, from a clone or from a tarball" {
  command -v git >/dev/null || skip_without_tool "git is not installed"
  complete_the_copy
  git init -q
  git add .
  local tracked
  tracked=$({ git ls-files && echo MANIFEST; } | sort)
  for _ in clone tarball; do
    leave_private_files
    run -0 make dist export-3
    [[ $(tar -tf dist/*.tar.gz | cut -d/ -f2- | sort) == "$tracked" ]]
    prints '^Makefile file.cu file.h lab.h main.cpp$' xargs < <(ls dist/03-missing-dlink/fixed)
    mkdir unpacked
    tar -xf dist/*.tar.gz -C unpacked --strip-components=1
    cd unpacked
  done
}
