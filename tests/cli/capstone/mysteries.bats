# The commands on mysteries. faults.bats tries each kind of fault.
# shellcheck disable=SC2016  # The dollar signs and backticks are the user's and the message's.
load ../../helpers
load ../../checkout
load ../../exercise

setup() { export LAB_WORK=$BATS_TEST_TMPDIR/work; }

course() { make -s -C "$ROOT" "$@"; }

# mend SEED: puts the healthy sources and Makefile back, and keeps the scene and the layout.
mend() {
  local folder=$LAB_WORK/mystery-$1 scene layout
  scene=$(grep -o 'scene = [0-9]*;' "$folder/src/program/options.h")
  layout=$(grep '^LAYOUT = ' "$folder/Makefile")
  cp -r "$ROOT"/capstone/{src,layouts,Makefile} "$folder"
  sed -i "s/scene = 1;/$scene/" "$folder/src/program/options.h"
  sed -i "s/^LAYOUT = .*/$layout/" "$folder/Makefile"
}

@test "a bad seed, count or build gets a clear error, and nothing is written" {
  for seed in '' 'a b' ../up '$(shell touch x)' "it's" 7.attempt-1 "$(printf 'x%.0s' {1..41})"; do
    one_clear_line 'SEED must be one word' course mystery "SEED=$seed"
    one_clear_line 'SEED must be one word' course check-mystery "SEED=$seed"
  done
  for count in 0 4 two -1; do
    one_clear_line 'FAULTS must be 1, 2 or 3' course mystery SEED=7 "FAULTS=$count"
  done
  one_clear_line 'BUILD must be make or cmake' course mystery SEED=7 BUILD=ninja
  one_clear_line 'run `make mystery SEED=7`' course check-mystery SEED=7
  [[ ! -e $LAB_WORK ]]
}

@test "a mystery is never overwritten, and a reset makes the same one again" {
  BUILD=x86_64-linux-gnu prints 'has two faults' course mystery SEED=Zoë FAULTS=2
  cd "$LAB_WORK/mystery-Zoë"
  echo '// mine' >>src/bvh/walk.cu
  prints 'just as you left it' course mystery SEED=Zoë
  one_clear_line 'made with FAULTS=2 BUILD=make' course mystery SEED=Zoë FAULTS=3
  prints 'Hint 1 of 3' make hint
  prints 'attempt-1' make reset
  fails_with 'put aside' make check
  cd "$LAB_WORK"
  fails_with '^< // mine' diff -r -x .progress.json mystery-Zoë.attempt-1 mystery-Zoë
  ((${#lines[@]} == 3))
  prints '^ +mystery-Zoë +started$' lab listing
}

@test "a mystery whose record is lost says what the record should hold" {
  course mystery SEED=7
  rm "$LAB_WORK/mystery-7/.mystery.json"
  one_clear_line 'must say how it was made' course check-mystery SEED=7
}

@test "a solved mystery names its lessons, and grading shows how each was made" {
  for student in ann bob; do
    LAB_WORK=$BATS_TEST_TMPDIR/class/$student/work course mystery SEED=7
  done
  export LAB_WORK=$BATS_TEST_TMPDIR/class/ann/work
  mend 7
  prints '^Solved' lab check mystery-7
  says 'capstone/faults/.*\.md .*cases/[0-9]+-'
  cp -r "$ROOT"/capstone/{src,layouts} "$BATS_TEST_TMPDIR/class/bob/work/mystery-7"
  cp "$LAB_WORK/mystery-7/Makefile" "$BATS_TEST_TMPDIR/class/bob/work/mystery-7"
  prints '^\| ann +\| mystery-7 \(FAULTS=1 BUILD=make\): solved +\| 1' lab grade "$LAB_WORK/../.."
  shows '^\| bob +\| mystery-7 \(FAULTS=1 BUILD=make\): not solved +\| 0'
  says 'check-host.png is not the picture'
}

@test "a deleted feature does not solve a mystery" {
  CASE=mystery-7
  course mystery SEED=7
  cd "$LAB_WORK/$CASE"
  mend 7
  sed -i 's/bool filter = true/bool filter = false/' src/program/options.h
  not_solved 'check-host.png is not the picture'
  sed -i 's/bool filter = false/bool filter = true/' src/program/options.h
  sed -i '/^  start_second_pass/d' src/render/passes.cu
  not_solved 'launches fewer kernels|ends with status 1'
}
