load ../../tests/helpers

@test "broken: builds with no warning" {
  broken_builds_as_expected
}

@test "broken: each library has a stock of its own" {
  files_show_the_cause
}

@test "broken: the sales do not see the deliveries, and no call fails" {
  broken_runs_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: keeps one stock on the GPU" {
  fixed_runs_on_gpu
}
