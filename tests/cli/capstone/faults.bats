# Each kind of fault once, in a mystery that has no other.
load ../../helpers

# try_kinds STAGE symptom|unsolved
try_kinds() {
  local names name
  mapfile -t names < <(sed -n "s/^$1 //p" "$ROOT/capstone/faults/kinds.txt")
  ((${#names[@]}))
  for name in "${names[@]}"; do support_or_skip mystery "$name" "$2"; done
}

@test "each fault of the compile starts unsolved, with its symptom" { try_kinds compile symptom; }
@test "so does each fault of the device link" { try_kinds device-link symptom; }
@test "so does each fault of the host link" { try_kinds host-link symptom; }
@test "so does each fault of loading" { try_kinds load symptom; }
@test "so does each fault of a launch, on the GPU" { try_kinds launch symptom; }
@test "so does each fault of the picture, on the GPU" { try_kinds picture symptom; }

@test "with no GPU, the faults that take one to see still start unsolved" {
  try_kinds launch unsolved
  try_kinds picture unsolved
}
