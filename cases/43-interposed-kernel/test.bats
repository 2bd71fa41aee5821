load ../../tests/helpers

# link_libraries FLAG...: links both libraries again.
link_libraries() {
  g++ -shared lengths.o "$@" -o liblengths.so
  g++ -shared times.o "$@" -o libtimes.so
}

# The loader's report of whose stub libtimes.so gets.
binding() { LD_DEBUG=bindings ./app 2>&1 | grep 'file .*libtimes.*_Z5scalePi'; }

@test "broken: builds with no warning" {
  broken_builds_as_expected
}

@test "broken: both libraries export the kernel's stub" {
  files_show_the_cause
}

@test "broken: one library runs the other's kernel, and no call fails" {
  broken_runs_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: converts both units on the GPU" {
  fixed_runs_on_gpu
}

@test "-Bsymbolic keeps each library to its own kernel" {
  use broken
  prints 'to .*liblengths' binding
  link_libraries -Wl,-Bsymbolic -lcudart
  run ! binding
  gives_right_answer app
}

@test "CUDA 12 exports a kernel by default, and CUDA 13 does not" {
  use broken
  nvcc -std=c++17 -arch="$ARCH" -c times.cu
  local visibility=DEFAULT
  if cuda_at_least 13.0; then visibility=HIDDEN; fi
  prints "$visibility +[0-9]+ _Z5scalePi" readelf -sW times.o
}

@test "-fvisibility=hidden hides the kernel, and what is marked stays exported" {
  use broken
  sed -i 's/^void/__attribute__((visibility("default"))) &/' units.h
  local flags=(-std=c++17 -arch="$ARCH" -Xcompiler '-fPIC,-fvisibility=hidden')
  if cuda_at_least 13.0; then flags+=(-device-entity-has-hidden-visibility=false); fi
  nvcc "${flags[@]}" -c times.cu
  link_libraries -lcudart
  prints ' T hours_to_minutes' nm -DC libtimes.so
  lacks ' scale'
}

@test "with a static runtime in each library, the second launch does nothing" {
  need gpu
  use broken
  link_libraries -lcudart_static -ldl -lrt -lpthread
  fails_with 'WRONG: minutes\[0\] is 1, expected 60' ./app
}

@test "in a single link the two definitions collide" {
  use broken
  fails_with '(multiple definition of|duplicate symbol:) .?scale\(int\*\)' \
    g++ main.o lengths.o times.o -lcudart -o app
}

@test "nvcc and g++ both take -Xlinker -Bsymbolic, and nvcc refuses -Wl," {
  use broken
  local linker
  for linker in "nvcc -arch=$ARCH" g++; do
    $linker -shared -Xlinker -Bsymbolic times.o -lcudart -o symbolic.so
    prints SYMBOLIC readelf -d symbolic.so
  done
  fails_with 'Unknown option .-Wl,-Bsymbolic' nvcc -shared -Wl,-Bsymbolic times.o
}
