# `make watch`, with and without a terminal.
# shellcheck disable=SC2016  # The dollar signs are for the shell on the terminal.
load ../../helpers
load ../../checkout
load ../../exercise

setup() { log=$BATS_TEST_TMPDIR/log; }
teardown() { [[ -z ${watcher-} ]] || kill "$watcher"; }

# Starts exercise 8 with a build that fails at once, so that a check compiles nothing.
start_cheaply() {
  start_exercise 08-missing-rdc
  printf 'include ../../common.mk\napp:\n\tfalse\n' >Makefile
}

# on_a_terminal SCRIPT: runs it in Bash on a pseudo-terminal, whose screen is $log.
on_a_terminal() {
  local keyboard=$BATS_TEST_TMPDIR/keyboard
  [[ -p $keyboard ]] || mkfifo "$keyboard"
  exec {keys}<>"$keyboard"
  : >"$log"
  # A job in the background, as this one is and the whole suite may be, starts with Ctrl-C ignored.
  ROOT=$ROOT NO_COLOR=1 "${PYTHON:-python3}" -c 'import pty, sys; pty.spawn(sys.argv[1:])' \
    env --default-signal bash -c "$1; echo \"ended with \$?\"" <"$keyboard" >>"$log" 2>&1 3>&- &
  watcher=$!
}

appears() { wait_for grep -Eq -- "$1" "$log" || fail "$(cat "$log")"; }

# press KEYS PATTERN: clears the screen, types, and waits for the pattern. Sets `output`.
press() {
  : >"$log"
  printf %b "$1" >&"$keys"
  appears "$2"
  run cat "$log"
}

ends_with() {
  appears "ended with $1"
  wait "$watcher"
  watcher=
}

@test "watch checks at every save, and starts the next exercise" {
  start_exercise 08-missing-rdc
  "${PYTHON:-python3}" "$ROOT/scripts/lab" watch >"$log" 2>&1 3>&- &
  watcher=$!
  wait_for grep -q '^Watching' "$log"
  prints '^Not solved' cat "$log"
  apply_the_fix
  wait_for grep -q '^Exercise 3' "$log"
  prints '^Solved' cat "$log"
}

@test "keys give a hint, the list and a skip, and q quits, with no Enter" {
  start_cheaply
  on_a_terminal 'make -s -C "$ROOT" watch'
  appears '^Keys: h hint, l list, s skip, q quit'
  press h '^Keys'
  shows 'Hint 1'
  press 'x\e[Ah' '^Keys'
  shows 'Hint 2'
  press l '^Keys'
  shows '^ +8 .* started'
  before=$(cat .progress.json)
  press s '^Keys'
  shows '^Watching exercise 3 '
  [[ $(cat .progress.json) == "$before" ]]
  press h '^Keys'
  prints '"hints": 1' cat ../03-missing-dlink/.progress.json
  echo damaged >../03-missing-dlink/.progress.json
  press h '^Keys'
  shows '^error: .*damaged'
  echo '// saved' >>colour.cu
  appears '^Watching exercise 8 '
  printf q >&"$keys"
  ends_with 0
}

@test "a skipped exercise comes back only when the others are done" {
  start_cheaply
  # Every exercise is solved but 8, 3 and 2.
  for name in "$ROOT"/cases/*/ build-{1,2,3}; do
    name=$(basename "$name")
    [[ $name != 0[832]-* ]] || continue
    mkdir "../$name"
    echo '{"format": 1, "state": "solved", "hints": 0}' >"../$name/.progress.json"
  done
  on_a_terminal 'make -s -C "$ROOT" watch'
  appears '^Keys'
  press s '^Watching exercise 3 '
  cd ../03-missing-dlink
  CASE=03-missing-dlink apply_the_fix
  appears '^Watching exercise 2 '
  echo '{"format": 1, "state": "solved", "hints": 0}' >../02-included-cu/.progress.json
  press s '^Watching exercise 8 '
  press s 'no other unsolved exercise'
}

@test "the terminal is as it was after q, Ctrl-C, Ctrl-backslash, SIGTERM and SIGHUP" {
  start_cheaply
  for way in q '\003' '\034' TERM HUP; do
    on_a_terminal 'trap : INT QUIT; ulimit -c 0; before=$(stty -g)
      (echo $BASHPID >../pid; exec "$PYTHON" "$ROOT/scripts/lab" watch)
      [[ $(stty -g) == "$before" ]]'
    appears '^Keys'
    press l '^Keys'
    case $way in
      TERM | HUP) kill "-$way" "$(cat ../pid)" ;;
      *) printf %b "$way" >&"$keys" ;;
    esac
    ends_with 0
  done
}

@test "in the background it leaves the terminal alone, and in the foreground takes keys again" {
  start_cheaply
  on_a_terminal 'set -m; before=$(stty -g); make -s -C "$ROOT" watch &
    read -r line; [[ $(stty -g) == "$before" ]] && echo "the shell read $line"
    fg; bg; read -r line; [[ $(stty -g) == "$before" ]] && echo "the shell read $line"; fg'
  for round in 1 2; do
    ((round == 1)) && appears '^Keys'
    : >"$log"
    echo '// saved' >>colour.cu
    appears '^Keys'
    press 'hsq\n' 'the shell read hsq'
    press h "Hint $round"
    ((round == 2)) || press '\032' 'watch &'
  done
  printf q >&"$keys"
  ends_with 0
}

@test "with no terminal it reads no keys, and goes on watching" {
  start_cheaply
  echo hsq >../typed
  for input in '<&-' '</dev/null' '<../typed'; do
    : >"$log"
    bash -c "exec \"\$@\" $input" - "$PYTHON" "$ROOT/scripts/lab" watch >>"$log" 2>&1 3>&- &
    watcher=$!
    appears '^Press Ctrl-C'
    : >"$log"
    echo '// saved' >>colour.cu
    appears '^Press Ctrl-C'
    prints '^Not solved' cat "$log"
    lacks '^Keys|^Hint 1|^You skipped'
    kill "$watcher"
    wait "$watcher"
    watcher=
  done
}
