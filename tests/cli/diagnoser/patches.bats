# linklab run on real builds: the line that it blames, and its fixes applied as printed.
# shellcheck disable=SC2016  # The dollars in single quotes are make's and CMake's.
load ../../helpers
load verbs

setup() {
  mkdir "$BATS_TEST_TMPDIR/my project"
  cd "$BATS_TEST_TMPDIR/my project" || return
  export TMPDIR=$BATS_TEST_TMPDIR COLUMNS=100
  unset MAKEFLAGS
  echo '__device__ int inc(int x) { return x + 1; }' >inc.cu
  echo '__device__ int inc(int); __global__ void k(int* p) { *p = inc(*p); }
    int main() { k<<<1, 1>>>(nullptr); }' >main.cu
}

makefile() { printf '%b\n' "$@" >Makefile; }

cmake_project() {
  need cmake
  printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' "set(CMAKE_CUDA_ARCHITECTURES ${ARCH#sm_})" \
    'project(p CUDA)' "${@:2}" >CMakeLists.txt
  cmake -B build -G "$1" >/dev/null
}

follow_the_report() {
  bash -ec "$(grep '^  patch -p1' <<<"$output")"
  bash -ec "$(sed -n 's/^  then: //p' <<<"$output")"
}

@test "a shell loop that hides a failed compile gets one finding, and no value is frozen" {
  makefile "GPU = -arch=$ARCH" 'app:' '\tfor f in $(wildcard *.cu); do nvcc $(GPU) -c $$f -o $$f.o; done; true' \
    '\tg++ *.o -lcudart_static -o app'
  run -2 linklab run -- make
  [[ $(grep -c 'linklab explain' <<<"$output") == 1 ]]
  shows 'explain missing-rdc'
  follow_the_report
  grep -F 'nvcc $(GPU) *.o' Makefile
  prints 'No CUDA link problem found' linklab run -- make
}

@test "a silent fault in a sub-make's wildcard link is cured with the user's own variable" {
  mkdir sub
  mv ./*.cu sub
  printf 'all:\n\t@nvcc $(GPU) -dc *.cu\n\t@nvcc *.o -o app 2>/dev/null\n' >sub/gpu.mk
  makefile 'export GPU = -arch=$(SM)' 'all:' '\tcd sub && make -f gpu.mk'
  run -0 linklab run -- make SM=sm_89
  shows 'explain arch-mismatch'
  shows 'in sub/gpu.mk, change line 3 to'
  follow_the_report
  grep -F 'nvcc *.o $(GPU) -o app' sub/gpu.mk
  prints 'No CUDA link problem found' linklab run -- make SM=sm_89
}

@test "an edit that would break another target is not offered" {
  echo '__global__ void t() {} int main() { t<<<1, 1>>>(); }' >tool.cu
  makefile "app: main.o inc.o\n\tnvcc -arch=$ARCH \$^ -o \$@" \
    'tool: tool.o\n\tg++ $^ -lcudart -Wl,--as-needed -o $@' "%.o: %.cu\n\tnvcc -arch=$ARCH -c \$<"
  run -2 linklab run -- make
  shows 'at: +Makefile:6'
  shows 'There is no patch'
  lacks 'patch -p1'
}

@test "a source that was left out gets the lists that fit, and no patch" {
  makefile 'COMMON = main.o' "app: \$(COMMON)\n\tnvcc -arch=$ARCH \$^ -o \$@" \
    "%.o: %.cu\n\tnvcc -arch=$ARCH -dc \$<"
  run -2 linklab run -- make
  shows 'explain cu-not-compiled'
  shows 'at: +Makefile:1'
  lacks 'patch -p1'
}

@test "a library whose source is not there is never removed" {
  nvcc -arch="$ARCH" -c inc.cu
  ar rcs libinc.a inc.o
  rm inc.cu inc.o
  makefile "app: libinc.a; nvcc -arch=$ARCH -dc main.cu && nvcc -arch=$ARCH main.o libinc.a -o app" \
    "vendor: ; nvcc -arch=$ARCH -c private/inc.cu -o inc.o && ar rcs libinc.a inc.o"
  run -2 linklab run -- make
  shows 'explain missing-rdc'
  shows 'does not make libinc.a'
  lacks 'rm |patch'
}

@test "a run path to a library of the project is relative, and nvcc takes it" {
  mkdir lib
  echo 'int g() { return 0; }' | g++ -x c++ -shared -fPIC - -o lib/libg.so
  echo 'int g(); __global__ void k() {} int main() { return g(); }' >main.cu
  makefile "app: main.cu\n\tnvcc -arch=$ARCH \$^ -Llib -lg -o \$@"
  run -0 linklab run -- make
  follow_the_report
  grep -F '$$ORIGIN/lib' Makefile
  make
  ./app
}

@test "an architecture that nvcc lacks is traced to its variable" {
  makefile 'OTHER = 21' 'SM = 21' 'app: main.cu inc.cu\n\t@nvcc -arch=sm_$(SM) -rdc=true $^ -o $@'
  run -2 linklab run -- make
  shows 'explain unsupported-architecture'
  shows 'at: +Makefile:2$'
}

@test "one global line of CMake is named, and deleted" {
  cmake_project Ninja 'set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)' 'set(CMAKE_CUDA_RESOLVE_DEVICE_SYMBOLS ON)' \
    'add_library(inc STATIC inc.cu)' 'add_executable(app main.cu)' 'target_link_libraries(app inc)'
  run ! linklab run -- cmake --build build
  shows 'in CMakeLists.txt, delete line 5'
  follow_the_report
  prints 'No CUDA link problem found' linklab run -- cmake --build build
}

@test "a property is added where the target is made, and the original is left untouched" {
  cmake_project 'Unix Makefiles' 'add_executable(${PROJECT_NAME} main.cu inc.cu)' \
    'file(APPEND ${CMAKE_SOURCE_DIR}/configured "once")'
  run -2 --separate-stderr linklab run --diff -- cmake --build build
  shows '^\+set_target_properties\(\$\{PROJECT_NAME\} PROPERTIES CUDA_SEPARABLE_COMPILATION ON\)'
  [[ $(<configured) == once && ! -e build/p ]]
  patch -p1 <<<"$output"
  cmake --build build
}

@test "a part of make bench-fixes: a Makefile with two faults at once" {
  PYTHONPATH=$ROOT/scripts prints '1 of 1 cured' "$PYTHON" -m maint.bench.fixes \
    make-silent/dlink-in-archive+library-first
}

@test "a virtual function that another file defines is cured by compiling both with -dc" {
  echo 'struct Step { __device__ virtual int next(int x) const; };' >step.h
  printf '#include "step.h"\n__device__ int Step::next(int x) const { return x + 1; }\n' >inc.cu
  printf '#include "step.h"\n__global__ void k(Step** p) { *p = new Step; }\nint main() {}\n' >main.cu
  makefile 'app: main.o inc.o' "\tnvcc -arch=$ARCH \$^ -o \$@" '%.o: %.cu' "\tnvcc -arch=$ARCH -c \$<"
  run -2 linklab run -- make
  shows 'Cannot take address of function'
  shows 'compile main.cu and inc.cu with -dc'
  follow_the_report
  make
}
