load ../../tests/helpers

setup() { need older-arch ptx-driver; }

@test "broken: builds with no warning" {
  broken_builds_as_expected
}

@test "broken: one object has PTX, and the other has none" {
  files_show_the_cause
}

@test "broken: the launch fails on the GPU" {
  broken_runs_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: the driver links the PTX, and the answer is right on the GPU" {
  fixed_runs_on_gpu
}

@test "the linked code is machine code alone, and the program carries its inputs' PTX" {
  use fixed
  prints 'Fatbin elf code' cuobjdump app
  lacks 'Fatbin ptx code'
  [[ $(cuobjdump -all -ptx app | grep -cE '^\.visible .*(_Z4dragf|_Z8to_powerPf)') == 2 ]]
}

@test "a device link for the later GPU finds the fault at once" {
  use broken
  fails_with "Undefined reference to '_Z4dragf'" nvcc -arch="$ARCH" main.o drag.o -o app
}

@test "the diagnoser names the object, and only for the later GPU" {
  use broken
  prints 'No CUDA link problem' linklab inspect --gpu "$OLD_ARCH" .
  fails_with "drag\.o .*no PTX" linklab inspect --gpu "$ARCH" .
  fails_with 'no-kernel-image' linklab inspect --gpu "$ARCH" app
}
