# Each kind of fault once, in a mystery that has no other.
load ../../helpers

try_kind() { support_or_skip mystery "$@"; }

while read -r stage name; do
  bats_test_function --description "$name starts unsolved, and shows its symptom ($stage)" \
    -- try_kind "$name" symptom
  if [[ $stage == launch || $stage == picture ]]; then
    bats_test_function --description "$name starts unsolved, even with no GPU" \
      -- try_kind_without_gpu "$name"
  fi
done < <(grep -v '^#' "$ROOT/capstone/faults/kinds.txt")

try_kind_without_gpu() {
  unset LAB_CONFIG REQUIRE_GPU
  CUDA_VISIBLE_DEVICES=-1 try_kind "$1" unsolved
}
