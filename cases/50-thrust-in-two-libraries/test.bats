load ../../tests/helpers

# The loader's report of whose launcher libscores.so gets.
launchers() { LD_BIND_NOW=1 LD_DEBUG=bindings ./app 2>&1 | grep 'file .*libscores.*doit_host'; }

@test "broken: builds with no warning" {
  broken_builds_as_expected
}

@test "broken: the libraries leave their own names to the loader" {
  files_show_the_cause
}

@test "broken: with CUDA 12.0 the second sort throws, and from 12.4 it is right" {
  broken_runs_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: sorts both lists on the GPU" {
  fixed_runs_on_gpu
}

@test "with CUDA 12.0 a long list stays unsorted with no error, and from 12.4 it is right" {
  need gpu
  use broken
  sed -i 's/const std::vector<int> values.*/std::vector<int> values(100000); for (int\& v : values) v = rand();/' main.cpp
  g++ -std=c++17 main.cpp ./libraces.so ./libscores.so -lcudart -o app
  if cuda_at_least 12.4; then
    prints 'scores: 100000 of 100000' ./app
  else
    fails_with 'WRONG: scores' ./app
  fi
}

@test "before CUDA 12.4, one library gets the other's launcher, and from 12.4 it is hidden" {
  use broken
  if cuda_at_least 12.4; then
    prints 'WEAK +HIDDEN .*doit_host' readelf -sW scores.o
    lacks 'DEFAULT +[0-9]+ _ZNK.*doit_host'
  else
    prints 'to .*libraces' launchers
  fi
}

@test "with -Bsymbolic, the loader is not asked for a launcher" {
  use fixed
  run ! launchers
  prints 'doit_host' nm libscores.so
}

@test "a version script leaves one exported function, and the program is right" {
  use broken
  for library in races scores; do
    echo '{ global: extern "C++" { fastest_first*; highest_first*; }; local: *; };' >exports.map
    nvcc -arch="$ARCH" -shared -Xlinker --version-script=exports.map "$library.o" -o "lib$library.so"
  done
  prints ' T highest_first' nm -DC --defined-only libscores.so
  lacks 'thrust::|cub::'
  gives_right_answer app
}
