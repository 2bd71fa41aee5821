load ../../tests/helpers
load ../../tests/claims

@test "broken: builds with no warning" {
  broken_builds_as_expected
}

@test "broken: the caller and the callee are in different device links" {
  files_show_the_cause
}

@test "broken: the GPU does not give the right answer" {
  broken_runs_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: converts the readings on the GPU" {
  fixed_runs_on_gpu
}

@test "a call by name is refused at the device link" {
  use broken
  sed -i 's/= convert(/= calibrate(/; 1a __device__ int calibrate(int raw);' main.cu
  device_code main.cu
  fails_with "Undefined reference to '_Z9calibratei'" nvcc -arch="$ARCH" -dlink main.cubin
}

@test "a pointer from a shared library is right when one device link covers both files" {
  need gpu
  use fixed
  nvcc -std=c++17 -arch="$ARCH" -Xcompiler -fPIC -dc sensor.cu
  g++ -shared sensor.o -lcudart -o libsensor.so
  nvcc -arch="$ARCH" -dlink main.o sensor.o -o dlink.o
  g++ main.o dlink.o -L. -lsensor -lcudart -Wl,-rpath,"$PWD" -o app
  gives_right_answer app
}

@test "two files built with plain -c do not give the right answer either" {
  need gpu
  use broken
  silently nvcc -std=c++17 -arch="$ARCH" main.cu sensor.cu -o app
  fails_with 'WRONG: measurements' ./app
}
