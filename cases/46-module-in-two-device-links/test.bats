load ../../tests/helpers

# link_libraries FLAG...: links both of the broken variant's libraries again.
link_libraries() {
  local name
  for name in orders refunds; do
    g++ -shared "$name.o" "$name.dlink.o" libserial.a "$@" -o "lib$name.so"
  done
}

# A lazy loader looks a function up at its first call, so this shows who calls it.
registrations() { LD_DEBUG=bindings ./app 2>&1 | grep 'symbol .__cudaRegisterFatBinary\b'; }

@test "broken: builds with no warning" {
  broken_builds_as_expected
}

@test "broken: both libraries have a device link that covers serial.cu" {
  files_show_the_cause
}

@test "broken: the second library's launch fails" {
  broken_runs_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: numbers all documents in one sequence on the GPU" {
  fixed_runs_on_gpu
}

@test "one library never hands its device code to the runtime" {
  use broken
  link_libraries -Wl,-z,lazy -lcudart
  prints 'file \S*liborders\.so' registrations
  lacks 'file \S*librefunds\.so'
}

@test "a static runtime in each library does not help" {
  need gpu
  use broken
  link_libraries -lcudart_static -ldl -lrt -lpthread
  fails_with 'refunds\.cu:.*: cudaError' ./app
}

@test "with the archive in a library and in the program, the library's launch fails" {
  use broken
  silently g++ main.o refunds.o refunds.dlink.o libserial.a ./liborders.so -lcudart -o app
  need gpu
  fails_with 'orders\.cu:.*: cudaError' ./app
}

@test "-Bsymbolic lets both kernels run, each with its own counter" {
  need gpu
  use broken
  link_libraries -Wl,-Bsymbolic -lcudart
  fails_with 'WRONG: refunds\[0\] is 1, expected 4' ./app
}

@test "static libraries need nothing special" {
  use broken
  ar rcs liborders.a orders.o
  ar rcs librefunds.a refunds.o
  silently nvcc -arch="$ARCH" main.o liborders.a librefunds.a libserial.a -o app
  gives_right_answer app
}

@test "nvcc -shared gives a library a device link of its own" {
  use broken
  nvcc -arch="$ARCH" -shared orders.o libserial.a -o liborders.so
  prints ' T __cudaRegisterLinkedBinary_\w*serial_cu' nm -D liborders.so
}
