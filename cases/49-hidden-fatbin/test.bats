load ../../tests/helpers

@test "broken: the host link cannot find the library's fatbin wrapper" {
  broken_builds_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: turns colors to gray on the GPU" {
  fixed_runs_on_gpu
}
