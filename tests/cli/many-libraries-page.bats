# The commands of docs/many-libraries.md build the layouts that the page describes.
load ../helpers

# Following the page also checks what it quotes, such as the totals on a GPU.
setup_file() {
  local tags=()
  if support need gpu; then tags+=(gpu); fi
  support transcript "$ROOT/docs/many-libraries.md" "$BATS_FILE_TMPDIR" "${tags[@]}"
}

setup() { cd "$BATS_FILE_TMPDIR/many" || return; }

# with_counter FILE...: those of the files that have a device link over counter.cu.
with_counter() {
  nm -A "$@" | grep -E ' [Tt] __cudaRegisterLinkedBinary_\w*counter_cu' | cut -d: -f1 | xargs
}

@test "every program finds its libraries and their symbols" {
  run -0 ldd -r app_static app_alone app_one app_last
  lacks 'not found|undefined symbol'
}

@test "each layout has its device links where the page says" {
  prints '^app_static$' with_counter app_static lib{counter,tens,ones}.a
  prints '^libtens_alone.so libones_alone.so$' with_counter app_alone lib{tens,ones}_alone.so
  prints '^app_one$' with_counter app_one lib{counter,tens,ones}.so
  prints '^liball.so$' with_counter app_last liball.so lib{counter,tens,ones}.so
}

@test "libraries that keep their device code to themselves need no toolkit" {
  prints libtens_alone ldd app_alone
  lacks libcudart
}

@test "on the GPU, the kernels share the total only if they share a device link" {
  need gpu
  for program in app_static app_one app_last; do prints '^10 then 11\.$' "./$program"; done
  prints '^10 then 1\.$' ./app_alone
}
