# linklab run, and fixes applied as printed.
load ../../helpers
load verbs

setup() { cd "$BATS_TEST_TMPDIR" || return; }

follow_the_report() {
  bash -c "$(grep -- '--diff .* | patch -p1' <<<"$output")"
  bash -ec "$(sed -n 's/^  then: //p' <<<"$output")"
}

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

@test "a silent fault is found after a success, and the printed commands cure it" {
  mkdir sub
  cp -r "$ROOT"/bench/projects/{sources/.,make-silent/.} sub
  # shellcheck disable=SC2016  # These are make's variables.
  sed -i 's/$(GENCODE) -dlink/-dlink/; s/@$(NVCC) -dlink.*/& 2>\/dev\/null/' sub/Makefile
  run -0 linklab run -- make -C sub
  shows 'explain arch-mismatch'
  shows 'in sub/Makefile, change line 14 to'
  follow_the_report
  prints 'No CUDA link problem found' linklab run -- make -C sub
}

@test "the printed command for the patch knows all that make's command line said" {
  mkdir sub
  echo '__device__ int f(); __global__ void k(int* x) { *x = f(); } int main() {}' >sub/a.cu
  echo '__device__ int f() { return 1; }' >sub/b.cu
  # shellcheck disable=SC2016  # These are make's variables.
  printf 'app: a.o b.o\n\tnvcc $(GPU) $^ -o $@\n%%.o: %%.cu\n\tnvcc $(GPU) -c $< -o $@\n' >sub/gpu.mk
  local build=(make -s -C sub -f gpu.mk "GPU=-arch=$ARCH")
  run -2 linklab run -- "${build[@]}"
  follow_the_report
  silently "${build[@]}"
}

@test "a library whose source is not there is never removed" {
  cp "$ROOT"/docs/unseen/*.cu* .
  nvcc -arch="$ARCH" -c forces.cu
  ar rcs libforces.a forces.o
  rm forces.cu forces.o
  printf '%s\n' "spring: libforces.a; nvcc -arch=$ARCH -dc main.cu && nvcc -arch=$ARCH main.o libforces.a" \
    "vendor: ; nvcc -arch=$ARCH -c private/forces.cu -o forces.o && ar rcs libforces.a forces.o" >Makefile
  run -2 linklab run -- make
  shows 'explain missing-rdc'
  lacks 'rm |patch'
}

@test "a part of make bench-fixes: patches for CMake cure its builds" {
  need cmake
  prints '2 of 2 cured' "$PYTHON" "$ROOT/bench/fixes.py" cmake-tree/library-{resolved,not-separable}
}

@test "a part of make bench-fixes: patches for a Makefile cure two faults at once" {
  prints '1 of 1 cured' "$PYTHON" "$ROOT/bench/fixes.py" make-silent/dlink-in-archive+library-first
}
