# The verbs that the Bats files share. Loading this also puts the chosen nvcc,
# g++, cuobjdump, cmake and linklab on PATH, and sets ARCH and its kin.
# shellcheck shell=bash disable=SC2154  # Bats's `run` sets status and output.

bats_require_minimum_version 1.8.0

ROOT=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd -P)
if [[ $BATS_TEST_FILENAME == */cases/*/test.bats ]]; then
  CASE=${BATS_TEST_FILENAME%/test.bats}
  CASE=${CASE##*/}
fi

lab() { "${PYTHON:-python3}" "$ROOT/scripts/lab" "$@"; }
support() { "${PYTHON:-python3}" "$ROOT/tests/support/commands" "$@"; }

# `make test` has done this already; a bare `bats FILE` has not.
if [[ -z ${LAB_CONFIG-} ]]; then
  lab_environment=$(lab env) || exit
  eval "$lab_environment"
fi

fail() {
  printf '%s\n' "$@" >&2
  return 1
}

# Runs `support`, whose status 77 means "this machine cannot", and
# leaves its output in `said`.
support_or_skip() {
  local code=0
  said=$(support "$@" 2>&1) || code=$?
  if ((code == 77)); then skip "${said##*error: }"; fi
  ((code == 0)) || fail "$said"
}

# The same, for a question whose answer cannot change. Starting Python costs more than a
# link does, so it is not asked again in this run of Bats once it has succeeded.
support_once() {
  local answer="$BATS_RUN_TMPDIR/answer ${LAB_CONFIG-} $*"
  if [[ -n ${LAB_CONFIG-} && -e $answer ]]; then
    said=$(<"$answer")
  else
    support_or_skip "$@" && printf '%s\n' "$said" >"$answer"
  fi
}

# need NAME...: skips the test without a linker, or something in labkit/toolchain/needs.py.
need() { support_once need "$@"; }

# need_python hatchling | nanobind: makes it importable, or skips the test.
need_python() {
  support_or_skip pythonpath "$1"
  export PYTHONPATH=${said##*$'\n'}${PYTHONPATH:+:$PYTHONPATH}
}

# skip_unless_set VARIABLE REASON
skip_unless_set() {
  [[ ${!1:-0} == 0 ]] || fail "$2, and $1=1 forbids skipping"
  skip "$2"
}
skip_without_tool() { skip_unless_set REQUIRE_TOOLS "$1"; }
skip_gpu_run() { skip_unless_set REQUIRE_GPU "$1"; }

# --- A case, held to expected/NN-name/ ---

verify() { support_or_skip verify "$CASE" "$@"; }
broken_builds_as_expected() { verify broken_build; }
broken_runs_as_expected() { verify broken_run; }
files_show_the_cause() { verify files; }
fixed_builds_cleanly() { verify fixed_build; }
fixed_runs_on_gpu() { verify fixed_run; }

# gives_right_answer PROGRAM: on the GPU, it prints what the fixed variant does.
gives_right_answer() { verify right_answer "$1"; }

# use broken | fixed: enters a scratch copy of its sources and built files.
use() {
  local folder=$BATS_TEST_TMPDIR/$1
  [[ -e $BATS_RUN_TMPDIR/$CASE-$1-${LAB_CONFIG-} ]] || verify "build_$1"
  cp -a "$ROOT/build/test/$CASE/$1" "$folder"
  cd "$folder" || return
}

# --- Commands and their output. Patterns are extended regular expressions. ---

shows() { grep -Eq -- "$1" <<<"$output" || fail "nothing matches /$1/ in:" "$output"; }
lacks() { ! grep -Eq -- "$1" <<<"$output" || fail "something matches /$1/ in:" "$output"; }

# prints PATTERN COMMAND...: it succeeds, and says this.
prints() {
  run -0 "${@:2}"
  shows "$1"
}

# fails_with PATTERN COMMAND...: it fails, and says this.
fails_with() {
  run ! "${@:2}"
  shows "$1"
}

# silently COMMAND...: it succeeds, and says nothing.
silently() {
  run -0 "$@"
  [[ -z $output ]] || fail "expected no output, got:" "$output"
}

# cuda_at_least 12.8
cuda_at_least() { printf '%s\n' "$1" "$CUDA_VERSION" | sort -VC; }
