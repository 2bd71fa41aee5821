# Verbs for tests that use the product as a user does, in a checkout of their own.
# shellcheck shell=bash disable=SC2154  # Bats's `run` sets lines.

# A user's shell has none of what `make test` has chosen, bar the settings.
as_a_user() {
  unset LAB_CONFIG LAB_ASKED LAB_TESTS CASE CUOBJDUMP REQUIRE_GPU REQUIRE_TOOLS
}

# lend_tools FOLDER: gives a checkout the tools that were fetched for this one.
lend_tools() {
  local tool
  mkdir "$1/.toolchain"
  for tool in "$ROOT"/.toolchain/*; do
    case ${tool##*/} in
      cache | config) ;;
      examined)
        [[ -d $BATS_FILE_TMPDIR/examined ]] || cp -r "$tool" "$BATS_FILE_TMPDIR"
        ln -s "$BATS_FILE_TMPDIR/examined" "$1/.toolchain"
        ;;
      *) ln -s "$tool" "$1/.toolchain" ;;
    esac
  done
}

# Enters a fresh copy of the checkout. Its path has a space, so every test proves that too.
# The tests of a file take turns at one path, because a fetched toolkit is examined again,
# with a trial compile, for each path that it is found under.
enter_copy() {
  local copy="$BATS_FILE_TMPDIR/link lab"
  rm -rf "$copy"
  mkdir -p "$copy/tests/support"
  cp -a "$ROOT"/{LICENSE,Makefile,common.mk,capstone,cases,docs,expected,include,mk,scripts} "$copy"
  cp "$ROOT"/tests/*.bash "$copy/tests"
  cp -a "$ROOT/tests/support/commands" "$copy/tests/support"
  lend_tools "$copy"
  as_a_user
  cd "$copy" || return
}

# one_clear_line PATTERN COMMAND...: it fails, and besides make's own line says only this.
one_clear_line() {
  fails_with "$@"
  (($(grep -cvE '^make.*\*\*\* \[' <<<"$output") == 1)) || fail "not one line:" "$output"
}

# with_driver STATUS: puts a stand-in for the NVIDIA driver first on the library
# path. Its cuInit returns STATUS; after 0, it describes an sm_86 card.
with_driver() {
  mkdir -p "$BATS_TEST_TMPDIR/driver"
  g++ -shared -fPIC -DINIT_STATUS="$1" "$ROOT/tests/support/driver.cpp" \
    -o "$BATS_TEST_TMPDIR/driver/libcuda.so.1"
  export LD_LIBRARY_PATH=$BATS_TEST_TMPDIR/driver${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

without_gpu() { export CUDA_VISIBLE_DEVICES=-1; }

# wait_for COMMAND...: until it succeeds, for a minute at most.
wait_for() {
  local tries
  for ((tries = 0; tries < 600; tries++)); do
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 0.1
  done
  fail "gave up waiting for: $*"
}
