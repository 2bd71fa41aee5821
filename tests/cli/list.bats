# `make list` shows the route, and how far the learner has come.
load ../helpers
load ../checkout
load ../exercise

setup() {
  as_a_user
  export LAB_WORK=$BATS_TEST_TMPDIR/work
  cd "$ROOT" || return
}

list() { make --no-print-directory list; }

# record STATE NN-name...: as a check would have left them.
record() {
  local name
  for name in "${@:2}"; do
    mkdir -p "$LAB_WORK/$name"
    echo "{\"format\": 1, \"state\": \"$1\", \"hints\": 0}" >"$LAB_WORK/$name/.progress.json"
  done
}

@test "it shows the chapters and their exercises in the order of their pages" {
  silently diff <(list | grep -oP '^Chapter .*|^ {4,5}\K[\w-]+') \
    <(grep -ohP '^# \K.*|^\d+\. \[.*(cases/0?\K\d+|stages/\Kbuild-\d)' docs/course/[0-9]*.md)
}

@test "a new learner sees the whole opening of chapter 1, and one sentence of the others" {
  prints '^ +8 .* <- next$' list
  says 'These ten exercises show .* you do not need a GPU for it\. 8 '
  says 'A build that links can still fail when the program starts\. 23 '
  shows '^0 of 10 exercises solved in the short course$'
}

@test "it marks the exercise that make next starts, and counts what is solved" {
  record solved 08-missing-rdc 09-launch-without-rdc build-1
  record unverified 03-missing-dlink
  record started 02-included-cu
  prints '^ +2 .* started <- next$' list
  shows '^ +8 .* solved$'
  shows '^ +3 .* unverified$'
  (($(grep -c '<- next' <<<"$output") == 1))
  [[ ${lines[-2]} == '1 of 10 exercises solved in the short course' ]]
  [[ ${lines[-1]} == '3 of '*' exercises solved in the whole course' ]]
  prints '^Exercise 2\b' lab next_one
}

@test "when all is solved, nothing is next" {
  local folders=(cases/*)
  record solved "${folders[@]#cases/}" build-{1,2,3}
  prints '^([0-9]+) of \1 exercises solved in the whole course$' list
  lacks '<- next|^Next'
}

@test "every line fits the terminal, whatever the states" {
  local folders=(cases/*) width
  width=$(PYTHONPATH=scripts "$PYTHON" -c 'from labkit.terminal import WIDTH; print(WIDTH)')
  record damaged "${folders[@]#cases/}" build-{1,2,3}
  prints 'unreadable <- next$' list
  lacks "^.{$width}."
}

@test "it ends quietly when its reader has gone" {
  # The reader has ended before the first line is written.
  unread() (
    exec > >(true)
    wait $!
    list
  )
  silently unread
}

@test "on a terminal it has colour, unless NO_COLOR is set" {
  on_terminal() { script -qec "$*" /dev/null </dev/null; }
  TERM=xterm NO_COLOR='' prints $'\e\\[' on_terminal make list
  TERM=xterm NO_COLOR=1 prints 'Chapter 1' on_terminal make list
  lacks $'\e'
}
