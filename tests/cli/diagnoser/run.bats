# linklab run, and fixes applied as printed.
load ../../helpers
load verbs

setup() { cd "$BATS_TEST_TMPDIR" || return; }

@test "it shows the output, keeps the status and diagnoses the failure" {
  run -3 linklab run -- sh -c "echo one; echo \"ptxas fatal : Unresolved extern function 'f'\" >&2; exit 3"
  [[ ${lines[0]} == one && ${lines[1]} == ptxas* ]]
  shows 'explain missing-rdc'
}

@test "a failure that it does not know is never an all-clear" {
  run -1 linklab run false
  shows 'failed with status 1, and linklab cannot tell why'
  run -137 linklab run -- sh -c 'kill -9 $$'
}

@test "it adds nothing to a success that built nothing" {
  run -0 linklab run -- echo --json 'up to date'
  [[ $output == '--json up to date' ]]
}

@test "the output comes before the command ends" {
  mkfifo answer
  # shellcheck disable=SC2094  # The command waits until its first line has been seen.
  timeout 60 linklab run -- sh -c 'echo asked; cat answer' | {
    read -r line
    echo "$line and answered" >answer
    cat >rest
  }
  [[ $(<rest) == 'asked and answered' ]]
}

@test "a command that cannot start gets the shell's status" {
  touch not-a-program
  run -127 linklab run -- no-such-command
  shows 'no-such-command: command not found'
  run -126 linklab run -- ./not-a-program
}

@test "after Ctrl-C the build cleans up, and nothing is diagnosed" {
  # shellcheck disable=SC2016  # The inner shell expands it.
  run -130 linklab run -- sh -c \
    'trap "echo cleaned; exit 130" INT; kill -INT $PPID; for _ in $(seq 600); do sleep 0.1; done'
  [[ $output == cleaned ]]
}

@test "a command that Ctrl-C kills takes linklab with it, so that a shell's loop ends" {
  # shellcheck disable=SC2016  # The inner shell expands it.
  run -0 "$PYTHON" -c 'import subprocess, sys; print(subprocess.call(sys.argv[1:]))' \
    linklab run -- sh -c 'kill -INT $PPID; exec sleep 60'
  [[ $output == -2 ]]
}

@test "the build finishes and keeps its status, whatever happens to linklab" {
  run -0 bash -c "ulimit -f 64; linklab run -- sh -c 'seq 200000 && touch finished' | wc -l"
  [[ $output == 200000 && -e finished ]]
  run -3 bash -c "linklab run -- sh -c 'echo a; exit 3' >/dev/full"
  run -3 bash -c "linklab run -- sh -c 'echo a; exit 3' >&-"
  lacks Traceback
  run -3 linklab run -- sh -c "printf '\\177ELF'; seq 200000; exit 3"
  shows 'the check is incomplete'
  mkdir gone
  cd gone
  run -0 linklab run -- rmdir ../gone
}

@test "a script with no #! line runs, as in a shell" {
  echo 'echo hello' >script
  chmod +x script
  prints '^hello$' linklab run -- ./script
}

@test "it returns when the command ends, and what that left running can still write" {
  mkfifo go written
  timeout 60 linklab run -- sh -c '(cat go; echo late; echo >written) & echo built' >log 3>&-
  echo >go
  timeout 60 cat written
  grep -q built log
}

@test "--json prints only JSON, and the build's output goes to standard error" {
  run -3 --separate-stderr linklab run --json -- sh -c "echo 'ld: cannot find -lcuda'; exit 3"
  [[ ${stderr-} == 'ld: cannot find -lcuda' ]]
  "$PYTHON" -c 'import json, sys; assert json.load(sys.stdin)["findings"]' <<<"$output"
  run -0 --separate-stderr linklab run --json -- echo nothing
  shows '"findings": \[\]'
}

@test "make prints the same, and sees the same Makefiles, as without linklab" {
  # shellcheck disable=SC2016  # These are make's variables.
  printf 'all:\n\t@echo $(MAKEFILE_LIST) $(MAKEFLAGS)\n\ttrue\n' >Makefile
  run -0 linklab run -- make
  [[ $output == "$(make)" ]]
}
