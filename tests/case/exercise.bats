# Run for every case, with CASE naming its folder. The judge is given the builds
# that the case's own tests made; tests/cli/exercises goes through `make check-N`.
# shellcheck disable=SC2154  # support_or_skip sets `said`.
load ../helpers

# judged VARIANT: sets `verdicts`, or checks that with these tools there is nothing to mend.
judged() {
  support_once step "$CASE"
  if [[ ${said##*$'\n'} == none ]]; then
    fails_with 'nothing to mend with these tools' support judge "$CASE" "$1"
  else
    support_or_skip judge "$CASE" "$1"
    verdicts=$(grep -E '^(started|unverified|solved): ' <<<"$said")
  fi
}

@test "exercise: it starts unsolved, with its own error" {
  judged broken
  [[ -n ${verdicts-} ]] || return 0
  if grep -qx 'diagnosable = no' "$ROOT/expected/$CASE/expect.ini"; then
    output=$verdicts shows '^started: .*(is still there|the task asks)'
  else
    output=$verdicts shows '^started: .*is still there'
  fi
}

@test "exercise: the lesson's fix solves it, and so does every other known fix" {
  judged fixed
  [[ -n ${verdicts-} ]] || return 0
  output=$verdicts shows '^solved: fixed'
  output=$verdicts lacks '^(started|unverified)'
}
