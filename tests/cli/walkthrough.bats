# `make case-N`. That cases 1 to 7 fit one screen is checked with their lessons, on their own builds.
load ../helpers
load ../checkout

setup() {
  enter_copy
  export COLUMNS=100
}

@test "make case-5 is as the README quotes it, and the command that it suggests shows everything" {
  without_gpu
  run -0 make case-05
  shows '^    libcudautilities.a: CudaUtilities.o CudaUtilities.link.o$'
  shows '^  … 5 commands that succeeded$'
  shows '^  \$ nvcc .* -dlink main.o'
  shows '^ >> nvlink error'
  shows 'CudaUtilities.link.o\) has already'
  shows '^  - .*CudaUtilities.link.o'
  shows 'the kernel was not run'
  lacks $'\e'
  lacks 'fix:  |linklab|\$ ar '
  local line quoted=0
  # shellcheck disable=SC2016  # The backticks are Markdown's.
  while IFS= read -r line; do
    grep -qF -- "${line//sm_90/$ARCH}" <<<"$output" || fail "the README has, and make lacks: $line"
    quoted=$((quoted + 1))
  done < <(sed -n '/^```text case-5/,/^```$/p' "$ROOT/README.md" | grep -v '^```')
  ((quoted > 5))

  local tools=${lines[1]}
  [[ $(grep -c V=1 <<<"$output") == 1 ]]
  run -0 env --unset=LAB_{NVCC,CUDA,ARCH,CXX,CMAKE,LINKER} sh -c "${lines[-1]#*run: }"
  [[ ${lines[1]} == "$tools" ]]
  shows '^  \$ ar rcs libcudautilities.a CudaUtilities.o CudaUtilities.link.o$'
  shows '^  \$ ar rcs libcudautilities.a CudaUtilities.o$'
  shows 'dtags,-rpath,.?/'
  lacks '…|fix:  |linklab'
}

@test "make case-N fails when a half does not behave as expected" {
  cp cases/03-missing-dlink/{fixed,broken}/Makefile
  fails_with 'error: the broken variant built without an error' make case-3
}

@test "after a killed run, two runs at once both give the same right result" {
  setsid make case-3 >/dev/null 2>&1 3>&- &
  local killed=$!
  wait_for test -e build/03-missing-dlink/fixed/main.o
  kill -KILL -- "-$killed" || true
  make case-3 >first.log 3>&- &
  local first=$!
  make case-3 >second.log
  wait "$first"
  prints '^5. The fixed program' cat first.log
  # nvcc puts a process id into the names of its temporary files.
  silently diff -I tmpxft first.log second.log
}

@test "with no cuobjdump and no network, a case shows what it can and says what it left out" {
  without_gpu
  export CUOBJDUMP=/no/such/cuobjdump
  rm -f .toolchain/{cuobjdump-*,rattler}
  PIP_NO_INDEX=1 PIP_FIND_LINKS='' prints 'Left out: what only cuobjdump' make case-27
  shows 'A record, not run here'
  shows '^5. The fixed program'
}
