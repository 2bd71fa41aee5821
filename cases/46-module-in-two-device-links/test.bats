load ../../tests/helpers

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
