# The learner's files in work/: attempts, hints and progress.
# shellcheck disable=SC2016  # The backticks are the message's.
load ../../helpers
load ../../checkout
load ../../exercise

@test "try never overwrites an edit, and reset keeps every attempt" {
  start_exercise 03-missing-dlink
  echo '// first' >>file.cu
  prints 'just as you left it' lab start 3
  cd ..
  prints 'attempt-1' lab reset 3
  echo '// second' >>03-missing-dlink/file.cu
  prints 'attempt-2' lab reset 3
  prints '// first' cat 03-missing-dlink.attempt-1/file.cu
  prints '// second' cat 03-missing-dlink.attempt-2/file.cu
  silently diff 03-missing-dlink/file.cu "$ROOT/cases/03-missing-dlink/src/file.cu"
}

@test "hints come one at a time: a nudge, the cause, and a fix with its tabs" {
  start_exercise 03-missing-dlink
  prints 'Hint 1' lab hint 3
  lacks 'Hint 2|dlink'
  prints 'Hint 2' lab hint 3
  lacks 'Hint 3'
  prints $'^\t.*-dlink' lab hint 3
}

@test "commands on an exercise that is not started say how to start it" {
  export LAB_WORK=$BATS_TEST_TMPDIR/work
  for command in check hint reset; do
    one_clear_line 'run `make try-3`' lab "$command" 3
  done
}

@test "a damaged or newer progress record is reported, and left as it is" {
  start_exercise 03-missing-dlink
  echo '{"format": 1, "sta' >.progress.json
  one_clear_line 'progress.json is damaged' lab hint 3
  prints '^ +3 .* unreadable$' lab listing
  echo '{"format": 1, "state": "started", "hints": 1e999}' >.progress.json
  one_clear_line 'progress.json is damaged' lab check 3
  echo '{"format": 2}' >.progress.json
  one_clear_line 'from a newer release' lab check 3
  prints '"format": 2' cat .progress.json
}

@test "an attempt stored in format 1 still lists, builds and checks" {
  enter_copy
  cp -r "$ROOT/tests/support/work-format-1" work
  prints '^ +3 .* started$' make list
  prints 'Hint 2' make hint-3
  prints 'replace everything below the include line' make -C work/03-missing-dlink hint
  run -0 make -C work/03-missing-dlink
  [[ -x build/work/03-missing-dlink/app ]]
  prints '^Solved' make -C work/03-missing-dlink check
  prints '^ +3 .* solved$' make list
  shows '^1 of [0-9]+ exercises solved'
}

@test "a link to nowhere is reported in place of an attempt, and passed over inside one" {
  start_exercise 08-missing-rdc
  ln -s nowhere notes.txt
  ln -s nowhere .progress.json
  prints 'Hint 1' lab hint 8
  not_solved 'The error is still there'
  ln -s nowhere ../03-missing-dlink
  one_clear_line 'is a link to no folder' lab start 3
  prints '^ +3 .* unreadable$' lab listing
}

@test "an attempt gets no file from a folder called src beside it" {
  start_exercise 08-missing-rdc
  sed -i 's/ -c / -dc /' Makefile
  mkdir ../src
  mv colour.cu ../src
  not_solved 'It does not build'
  fails_with 'No rule to make target .colour.cu' make -n
}

@test "attempts are refused a folder that make clean removes" {
  for folder in build/work dist .toolchain/mine; do
    LAB_WORK=$ROOT/$folder one_clear_line 'LAB_WORK is inside' lab start 3
  done
}

@test "an attempt outside a checkout whose path has a space has make's commands too" {
  enter_copy
  run -0 make try-3 "LAB_WORK=$BATS_TEST_TMPDIR/my work"
  cd "$BATS_TEST_TMPDIR/my work/03-missing-dlink"
  prints ' -c file.cu' make -n
  prints 'Hint 1' make hint
  prints 'Hint 2' make hint-3
  prints '^Exercise 8' make next
  prints 'attempt-1' make reset
  fails_with 'this attempt was put aside' make check
}

@test "next follows the course, and passes over what only a GPU can verify" {
  export LAB_WORK=$BATS_TEST_TMPDIR/work
  prints '^Exercise 8' lab next_one
  says 'Chapter 1: The short course .1 of 10. These ten exercises'
  prints 'just as you left it' lab next_one
  echo '{"format": 1, "state": "solved", "hints": 0}' >"$LAB_WORK/08-missing-rdc/.progress.json"
  prints '^Exercise 3' lab next_one
  shows '^Chapter 1: .*2 of 10'
  lacks 'These ten'
  echo '{"format": 1, "state": "unverified", "hints": 0}' >"$LAB_WORK/03-missing-dlink/.progress.json"
  prints '^Exercise 2' lab next_one
  shows 'not verified here: 3'
}

@test "next passes over an exercise that these tools cannot do, and says why" {
  export LAB_WORK=$BATS_TEST_TMPDIR/work
  local folder
  for folder in "$ROOT"/cases/{0[1-578],15,29}-*; do
    mkdir -p "$LAB_WORK/${folder##*/}"
    echo '{"format": 1, "state": "solved", "hints": 0}' >"$LAB_WORK/${folder##*/}/.progress.json"
  done
  if lab need lto; then
    prints '^Exercise 34$' lab next_one
  else
    prints '^Exercise 9$' lab next_one
    says 'Exercise 34 cannot be done with these tools: .*LTO.*CUDA='
  fi
}
