# The primer's commands print what it says they do, and its lists are whole.
load ../helpers

PRIMER=$ROOT/docs/primer.md

# The page builds on its own steps, so it is followed once, as far as this machine can.
setup_file() {
  local tag tags=()
  for tag in lto gpu; do
    if support need "$tag"; then tags+=("$tag"); fi
  done
  support transcript "$PRIMER" "$BATS_FILE_TMPDIR" "${tags[@]}"
}

# cases_under HEADING: the numbers of the cases that this section links to, in order.
cases_under() {
  sed -n "/^## $1/,/^## /p" "$PRIMER" | grep -oP '\.\./cases/0?\K\d+'
}

@test "the primer's commands build its program" {
  prints ' T main$' nm "$BATS_FILE_TMPDIR/primer/app"
}

@test "the primer's commands on LTO inline the call" {
  need lto
  prints convert cuobjdump -symbols "$BATS_FILE_TMPDIR/primer/app_lto"
  lacks to_fahrenheit
}

@test "the primer's program is right on the GPU" {
  need gpu
  prints '4 of 4 values match' "$BATS_FILE_TMPDIR/primer/app"
}

@test "the primer's kernel calls into a shared library, on the GPU" {
  need gpu
  prints 'NEEDED.*libunits\.so' readelf -d "$BATS_FILE_TMPDIR/primer/app_shared"
  prints '4 of 4 values match' "$BATS_FILE_TMPDIR/primer/app_shared"
}

@test "the diagnoser finds no fault in the primer's program and its shared library" {
  cd "$BATS_FILE_TMPDIR/primer"
  prints 'No CUDA link problem found' linklab inspect app_shared libunits.so
}

@test "the make targets that the primer suggests exist" {
  local targets
  mapfile -t targets < <(grep -oP '`make \K[a-z0-9-]+' "$PRIMER" | sort -u)
  ((${#targets[@]}))
  MAKEFLAGS='' make -n -C "$ROOT" "${targets[@]}"
}

@test "every case stands under exactly one of the primer's rules" {
  local folders=("$ROOT"/cases/*/)
  silently diff <(seq "${#folders[@]}") <(cases_under 'The rules' | sort -n)
}

@test "the primer's first exercises are those of the course" {
  silently diff <(grep -m1 '^[0-9]' "$ROOT/expected/course.txt" | xargs -n1) \
    <(cases_under 'The first exercises')
}
