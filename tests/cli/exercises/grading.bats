# `make grade` with real builds and signals. tests/unit/test_grading.py has the rest.
# shellcheck disable=SC2016  # The dollar signs are make's.
load ../../helpers
load ../../checkout
load ../../exercise

setup() { class=$BATS_TEST_TMPDIR/class pids=$BATS_TEST_TMPDIR/pids; }

# hand_in STUDENT/NN-name RECIPE: an attempt whose build compiles nothing.
hand_in() {
  mkdir -p "$class/$1"
  printf 'include ../../common.mk\napp:\n\t%s\n' "$2" >"$class/$1/Makefile"
}

# One of its processes leaves the build's session, as a daemon does.
endless_hand_in() {
  hand_in "$1" "(setsid sleep 900 & echo \$\$! >$pids.new); echo \$\$\$\$ >>$pids.new; \
    mv $pids.new $pids; exec sleep 900"
}

its_processes_are_gone() {
  local pid
  (($(wc -l <"$pids") == 2)) || return
  while read -r pid; do [[ ! -e /proc/$pid ]] || return; done <"$pids"
}

# start_grading ARGUMENT...: as a job of its own, until it has reached the endless hand-in.
start_grading() {
  hand_in a/08-missing-rdc false
  endless_hand_in b/08-missing-rdc
  hand_in c/08-missing-rdc false
  rm -f "$pids"
  set -m
  make -s -C "$ROOT" grade "HANDINS=$class" "$@" >"$BATS_TEST_TMPDIR/grades" 3>&- &
  grader=$!
  set +m
  wait_for test -e "$pids"
}

# stop_grading SIGNAL PID: it must then fail. Its standard output is left in `output`.
stop_grading() {
  kill "-$1" -- "$2"
  if wait "$grader"; then fail "it ended with status 0"; fi
  grader=
  run cat "$BATS_TEST_TMPDIR/grades"
}

teardown() { [[ -z ${grader-} ]] || kill "$grader"; }

@test "grade puts read-only hand-ins into one table, and writes nothing into them" {
  start_exercise 08-missing-rdc
  mkdir -p "$class/first hand-in" "$class/second/work" "$class/third"
  echo '{"format": 1, "state": "solved", "hints": 0}' >.progress.json
  cp -r "$PWD" "$class/first hand-in"
  apply_the_fix
  cp -r "$PWD" "$class/second/work"
  chmod -R a-w "$class"
  local before
  before=$(find "$class" -printf '%p %T@\n')
  run -0 make -C "$ROOT" grade "HANDINS=$class"
  [[ $(find "$class" -printf '%p %T@\n') == "$before" ]]
  shows '^\| first hand-in +\| not solved +\| 0 '
  shows '^\| second +\| solved +\| 1 '
  shows '^\| third +\| - +\| 0 '
  shows '^- Hand-in first hand-in, exercise 8: [A-Z]'
  shows '^No attempt needs a GPU or a look'
  LAB_WORK=$class/second/work solved
  chmod -R u+w "$class"
}

@test "a fix that only a GPU can judge is counted apart, and standard output is only CSV" {
  start_exercise 08-missing-rdc
  apply_the_fix
  sed -i 's|/ 1000;|* 4294968ull >> 32;|' colour.cu
  mkdir -p "$class/ann"
  cp -r "$PWD" "$class/ann"
  as_a_user
  without_gpu
  run -0 --separate-stderr make -s -C "$ROOT" grade "HANDINS=$class" EXERCISES=8,3 FORMAT=csv
  ((${#lines[@]} == 2))
  shows '^"hand-in","8","3","solved","not verified","not checked","out of","reasons"'
  shows '^"ann","not verified","missing",0,1,0,2,"exercise 8: .'
  # shellcheck disable=SC2154  # `run` sets it.
  output=$stderr shows '^1 attempt needs a GPU or a look'
}

@test "an endless build is stopped, and costs no other verdict" {
  endless_hand_in a/08-missing-rdc
  hand_in a/03-missing-dlink false
  hand_in b/08-missing-rdc false
  run -0 make -C "$ROOT" grade "HANDINS=$class" 'EXERCISES=8 3' TIME_LIMIT=10
  shows '^\| a +\| not checked +\| not solved +\| 0 +\| 0 +\| 1 +\| 2 '
  shows '^\| b +\| not solved +\| missing '
  shows 'a, exercise 8: .*time limit of 10 s'
  its_processes_are_gone
}

@test "Ctrl-C keeps the verdicts so far, and leaves no process" {
  start_grading
  stop_grading INT "-$grader"
  its_processes_are_gone
  shows '^\| a +\| not solved '
  shows '^\| b +\| not checked '
  shows '^\| c +\| not checked '
  shows '^Grading was interrupted'
}

@test "so does SIGTERM, to make alone or to its whole group" {
  for group in '' -; do
    start_grading FORMAT=csv
    stop_grading TERM "$group$grader"
    its_processes_are_gone
    shows '^"a","not solved"'
    shows '^"c","not checked",0,0,1,".*interrupted'
  done
}

@test "a check does not outlive a grade that is killed" {
  start_grading
  stop_grading KILL "-$grader"
  wait_for its_processes_are_gone
}

@test "a bad value gets one clear line, and nothing is built" {
  hand_in a/08-missing-rdc "touch $BATS_TEST_TMPDIR/built"
  for value in EXERCISES=8,999 FORMAT=xls TIME_LIMIT=soon; do
    one_clear_line "^error: ${value%=*} " make -s -C "$ROOT" grade "HANDINS=$class" "$value"
  done
  [[ ! -e $BATS_TEST_TMPDIR/built ]]
}
