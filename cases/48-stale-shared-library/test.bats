load ../../tests/helpers

# The constant in the machine code of postage: 0x12c is 300, and 0x15e is 350.
base_price_in() { cuobjdump -sass -fun _Z7postagei "$1" 2>/dev/null | grep -oE '0x(12c|15e)\b'; }

@test "broken: builds and rebuilds with no warning" {
  broken_builds_as_expected
}

@test "broken: the program is older than the library's code" {
  files_show_the_cause
}

@test "broken: the GPU charges the old postage" {
  broken_runs_as_expected
}

@test "fixed: builds and rebuilds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: charges the new postage on the GPU" {
  fixed_runs_on_gpu
}

@test "the old library's code is in the program" {
  use broken
  prints 0x12c base_price_in app
  prints 0x15e base_price_in libpostage.so
}

@test "a new host link alone keeps the old code" {
  use broken
  silently g++ main.o dlink.o ./libpostage.so -lcudart -o app
  prints 0x12c base_price_in app
}

@test "a new device link and a new host link are all that it takes" {
  use broken
  silently nvcc -arch="$ARCH" -Xcompiler -fPIC -dlink main.o libpostage_static.a -o dlink.o
  silently g++ main.o dlink.o ./libpostage.so -lcudart -o app
  gives_right_answer app
}

@test "another folder, or a new first function, changes the id, and the library fails to load" {
  replace_library() {
    nvcc -arch="$ARCH" -Xcompiler -fPIC -dc postage.cu
    g++ -shared postage.o -lcudart -o libpostage.so
    run -127 ./app
    shows 'undefined symbol: __fatbinwrap_\w*postage_cu'
  }
  use broken
  replace_library
  nvcc -arch="$ARCH" -Xcompiler -fPIC -dlink main.o postage.o -o dlink.o
  g++ main.o dlink.o ./libpostage.so -lcudart -o app
  sed -i '1a __device__ int insurance(int cents) { return cents / 100; }' postage.cu
  replace_library
}

@test "a driver that links the PTX runs the new code" {
  need gpu ptx-driver
  use broken
  prints 'postage: 4 of 4 values match' env CUDA_FORCE_PTX_JIT=1 CUDA_CACHE_DISABLE=1 ./app
}

@test "the lesson's CMake runs the device link again after an edit of the library" {
  need cmake
  use fixed
  {
    echo 'cmake_minimum_required(VERSION 3.25)'
    echo 'project(postage LANGUAGES CXX CUDA)'
    awk '/^```/ { inside = /cmake/; next } inside' "$BATS_TEST_DIRNAME/README.md"
  } >CMakeLists.txt
  cmake -S . -B build -DCMAKE_CUDA_STANDARD=17 -DCMAKE_CUDA_ARCHITECTURES="${ARCH#sm_}"
  cmake --build build
  prints 0x15e base_price_in build/app
  sed -i 's/base_cents = 350/base_cents = 300/' postage.cu
  cmake --build build
  prints 0x12c base_price_in build/app
}
