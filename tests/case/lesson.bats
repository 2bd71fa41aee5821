# Run for every case, after its own test.bats, with CASE naming its folder.
load ../helpers

@test "lesson: its errors and its commands' output are what the tools print" {
  verify lesson
}

@test "lesson: its CMake builds" {
  verify cmake_build
}

@test "lesson: its CMake's program is right on the GPU" {
  verify cmake_run
}
