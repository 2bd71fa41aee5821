#!/usr/bin/env bats
# `make bench` and its part of docs/measurements.md. No test asserts a time.

load ../helpers

setup() {
  cd "$ROOT" || return
  OUT_DIR=build/bench/quick/out
}

# One quick run serves every test that asks.
quick_run() {
  local said=$BATS_FILE_TMPDIR/said
  if [[ ! -e $said ]]; then
    run -0 make bench QUICK=1 RECORD=0
    printf '%s\n' "$output" >"$said"
  fi
  output=$(<"$said")
}

# callers PROGRAM: prints the functions whose machine code still makes a call.
callers() {
  set -o pipefail
  cuobjdump -sass "$OUT_DIR/$1" | awk '/Function :/ { name = $3 } /CALL/ { print name }' |
    sort -u | xargs
}

@test "the report has registers, and fits a terminal" {
  quick_run
  shows '^\| hot loop +\| whole-program +\| [0-9]+'
  shows '^\| +\| rdc +\| [0-9]+'
  lacks '^.{81}'
}

@test "the report says what it left out, and only that" {
  quick_run
  if support need gpu 2>/dev/null; then
    lacks 'no GPU'
  else
    shows '^Left out: kernel times and ceilings \(no GPU'
    lacks 'ratio|matched'
  fi
  if support need lto 2>/dev/null; then
    shows '^\| +\| rdc \+ LTO +\| [0-9]+'
  else
    shows '^Left out: the LTO build'
    shows 'CUDA=1[0-9]\.[0-9]'
  fi
}

@test "whole-program inlines the direct calls, and rdc does not" {
  quick_run
  prints '^function_pointer$' callers app
  prints '^bandwidth function_pointer hot_loop nbody$' callers app-rdc
}

@test "LTO inlines the direct calls, but not the one through a pointer" {
  need lto
  quick_run
  prints '^function_pointer$' callers app-lto
}

@test "on a GPU, whole-program and rdc give the host's results" {
  need gpu
  quick_run
  shows '^Every result matched'
  shows '^\| bandwidth-bound +\| TB/s .*% +\|$'
  for program in app app-rdc; do
    run -0 "$OUT_DIR/$program" small
    [[ $(grep -c 'match the host reference' <<<"$output") == 4 ]]
  done
}

@test "on a GPU, LTO gives the host's results" {
  need gpu lto
  quick_run
  run -0 "$OUT_DIR/app-lto" small
  [[ $(grep -c 'match the host reference' <<<"$output") == 4 ]]
}

@test "RECORD=1 refuses anything less than a full run on a GPU" {
  before=$(cksum docs/measurements.md)
  fails_with 'RECORD=1 needs a full run.*no GPU' env CUDA_VISIBLE_DEVICES= make bench RECORD=1 QUICK=0
  fails_with 'leave out QUICK=1' make bench RECORD=1 QUICK=1
  [[ $(cksum docs/measurements.md) == "$before" ]]
}
