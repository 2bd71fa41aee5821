# The tests of a case must fail when the case is wrong. Each of these spoils a
# copy of case 3, and runs that copy's real tests.
load ../helpers
load ../checkout

THREE=cases/03-missing-dlink

setup() { enter_copy; }

# test_of NAME: runs the tests of the copy whose names start so.
test_of() { bats --tap --filter "^$1" "$THREE/test.bats"; }

@test "the unspoiled copy passes" {
  prints '^ok 1 broken' test_of broken
}

@test "a healed broken variant fails" {
  cp "$THREE/fixed/Makefile" "$THREE/broken"
  fails_with 'the broken variant built without an error' test_of broken
}

@test "a syntax error fails, though the build fails too" {
  echo 'int oops(' >>"$THREE/src/main.cpp"
  fails_with 'should fail at app \(host-link\), not at main.o' test_of broken
}

@test "the expected message at another step fails" {
  cat >"$THREE/broken/Makefile" <<'END'
include ../../../common.mk
app: main.o
main.o:
	echo "undefined reference to '__cudaRegisterLinkedBinary_file_cu'" && false
END
  fails_with 'not at main.o' test_of broken
}

@test "another message at the expected step fails" {
  cat >"$THREE/broken/Makefile" <<'END'
include ../../../common.mk
app:
	$(CXX) -lno_such_library -o $@
END
  fails_with 'nothing matches /undefined reference' test_of broken
}

@test "a second error beside the expected one fails" {
  echo 'int missing(); int value = missing();' >>"$THREE/src/main.cpp"
  fails_with 'also fails for another reason: .*missing\(\)' test_of broken
}

@test "a missing compiler fails, and is no skip" {
  LAB_CUDA='' LAB_NVCC=/no/such/nvcc fails_with 'NVCC=/no/such/nvcc is not a program' test_of broken
  lacks '^ok '
}

@test "a warning in the fixed variant fails" {
  echo 'static int unused() { return 0; }' >>"$THREE/src/main.cpp"
  fails_with 'builds with a warning' test_of 'fixed: builds'
}

@test "the fixed variant reuses an object only if it is the same, and keeps its warnings" {
  echo 'static int unused() { return 0; }' >>"$THREE/src/main.cpp"
  { cat "$THREE/src/file.cu" && echo 'int only_when_fixed;'; } >"$THREE/fixed/file.cu"
  fails_with 'builds with a warning' test_of '(broken|fixed: builds)'
  shows '^ok 1 broken'
  shows 'a record of what the command printed'
  prints only_when_fixed nm build/test/03-missing-dlink/fixed/file.o
}

@test "with no GPU a run skips with the reason, unless REQUIRE_GPU=1" {
  without_gpu
  prints '^ok 1 fixed.* # skip no GPU: .*NVIDIA driver' test_of 'fixed: fills'
  REQUIRE_GPU=1 fails_with 'REQUIRE_GPU=1 forbids skipping' test_of 'fixed: fills'
}

@test "a GPU that is present but faults is a failure" {
  with_driver 999
  fails_with '^not ok 1 fixed' test_of 'fixed: fills'
  shows 'the program exits with'
}

@test "a program must exit 0, name a GPU and print the expected output" {
  with_driver 0
  judge() {
    printf '#!/bin/sh\n%s\n' "$1" >program
    chmod +x program
    "$PYTHON" tests/support/commands verify 3 right_answer program
  }
  local right='cat expected/03-missing-dlink/output.txt'
  silently judge "echo 'GPU: x'; $right"
  fails_with 'exits with 1' judge "echo 'GPU: x'; $right; false"
  fails_with 'does not name a GPU' judge "$right"
  fails_with 'not the expected one' judge "echo 'GPU: x'; echo 0 values match"
}

@test "a lesson that misquotes a tool fails" {
  # shellcheck disable=SC2016  # The backticks are Markdown's.
  printf '```console\n$ echo one\ntwo\n```\n' >page.md
  fails_with 'the page quotes' "$PYTHON" tests/support/commands transcript page.md .
}

@test "the closing line counts passes, failures and skips" {
  printf '@test "%s" {\n%s\n}\n' a true b false c 'skip why' d true >"$THREE/test.bats"
  run ! --separate-stderr make test-3
  [[ ${lines[-1]} == '2 passed, 1 failed, 1 skipped' ]]
  shows '^skipped 1: why$'
}

@test "make test-cases runs only the verdicts, and says what CPU time they took" {
  printf '@test "%s" {\n%s\n}\n' 'broken: a' true 'fixed: b' 'skip why' 'a claim' false >"$THREE/test.bats"
  run -0 make test-cases TESTS="$THREE"
  [[ ${lines[-1]} == '1 passed, 0 failed, 1 skipped' ]]
  shows '^skipped 1: why$'
  shows '03-missing-dlink \([0-9]+ s, with [0-9.]+ s of CPU time\)$'
  shows '^The tests took [0-9.]+ s of CPU time'
}

@test "make bench-suite gives the cost of each part, and only from an empty build/" {
  mkdir -p tests/cli/recipes
  printf '@test "broken: a" {\ntrue\n}\n' | tee "$THREE/test.bats" >tests/cli/recipes/one.bats
  # It compiles on every core that it may use, and one is enough here.
  taskset -cp "$(taskset -cp $$ | grep -oE '[0-9]+$')" "$BASHPID"
  # Bats puts its own inner commands on PATH, and they do not work after a plain sh.
  PATH=${PATH//"$BATS_LIBEXEC:"/}
  local figures=' +\| [0-9]+ +\| [0-9.]+ +\|$'
  prints "^\| .make test-cases.$figures" make bench-suite TESTS="$THREE tests/cli/recipes"
  shows "^\| recipes$figures"
  shows '^2 passed, 0 failed, 0 skipped$'
  one_clear_line 'run .make clean. first' make bench-suite
}

@test "TESTS chooses what make test runs, and a name that fits nothing is an error" {
  mkdir -p tests/cli
  printf '@test "a" {\ntrue\n}\n' >tests/cli/one.bats
  prints '^1 passed, 0 failed, 0 skipped$' make test TESTS=tests/cli/one.bats
  fails_with 'TESTS names casse, which is not' make test TESTS='tests/cli/one.bats casse'
}

@test "a test file that cannot be read counts as a failure" {
  echo 'load no-such-helper' >"$THREE/test.bats"
  fails_with '^0 passed, 1 failed, 0 skipped$' make test-3
}
