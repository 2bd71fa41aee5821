load ../../tests/helpers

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
