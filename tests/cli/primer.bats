# The commands of the primer, and of the chapters that continue it, print what the pages say.
load ../helpers
load ../checkout

PRIMER=$ROOT/docs/primer.md

# The pages build on each other's steps, so they are followed once, as far as this machine can.
setup_file() {
  local tag tags=() page pages
  for tag in lto gpu; do
    if support need "$tag"; then tags+=("$tag"); fi
  done
  # The primer runs the make of the folder that holds build/.
  ln -s "$ROOT"/{Makefile,mk,scripts} "$BATS_FILE_TMPDIR"
  mkdir "$BATS_FILE_TMPDIR/build"
  mapfile -t pages < <(grep -l '^```console' "$PRIMER" "$ROOT"/docs/course/*.md)
  for page in "${pages[@]}"; do
    support transcript "$page" "$BATS_FILE_TMPDIR/build" "${tags[@]}"
  done
}

setup() { cd "$BATS_FILE_TMPDIR/build/primer" || return; }

@test "the primer's commands build its program" {
  prints ' T main$' nm app
}

@test "the primer's commands on LTO inline the call" {
  need lto
  prints convert cuobjdump -symbols app_lto
  lacks to_fahrenheit
}

@test "the primer's program is right on the GPU" {
  need gpu
  prints '4 of 4 values match' ./app
}

@test "chapter 9's kernel calls into a shared library, on the GPU" {
  need gpu
  prints 'NEEDED.*libunits\.so' readelf -d app_shared
  prints '4 of 4 values match' ./app_shared
}

@test "the diagnoser finds no fault in the primer's program and its shared library" {
  prints 'No CUDA link problem found' linklab inspect app_shared libunits.so
}

@test "the primer's Makefile has a rule for every step from the sources" {
  cd "$BATS_TEST_TMPDIR"
  cp "$ROOT"/docs/primer/* "$ROOT/include/lab.h" .
  prints '^nvcc .* -dc main.cu -o main.o$' make --dry-run app
  shows '^g\+\+ main.o units.o dlink.o '
}

@test "-arch=native stores machine code and no PTX" {
  cuda_at_least 12.9 || skip 'an older nvcc may ask more of the driver than the stand-in has'
  with_driver 0
  prints 'fatbinary .*kind=ptx' nvcc -arch=sm_86 --dryrun -c units.cu
  prints 'fatbinary .*kind=elf,sm=86' nvcc -arch=native --dryrun -c units.cu
  lacks 'kind=ptx'
}

@test "PTX with the suffix a is for one architecture, and with f for one family" {
  cuda_at_least 12.9 || skip 'the suffix f is new in CUDA 12.9'
  compile() { nvcc -arch="compute_$1" -code="sm_$2" --dryrun -c units.cu; }
  prints ptxas compile 90 100
  fails_with Incompatible compile 90a 100
  prints ptxas compile 100 120
  prints ptxas compile 100f 103
  fails_with Incompatible compile 100f 120
}

@test "the make targets that the primer and the chapters suggest exist" {
  local targets
  mapfile -t targets < <(grep -ohP '`make \K[a-z][a-zN0-9-]+' "$PRIMER" "$ROOT"/docs/course/*.md)
  ((${#targets[@]}))
  MAKEFLAGS='' make -n -C "$ROOT" "${targets[@]}" FILES=main.o
}
