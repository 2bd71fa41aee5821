# The diagnoser on real objects: for what tests/unit/test_repairs.py takes as given.
load ../../helpers
load verbs

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  local src=$BATS_TEST_DIRNAME/src
  compile() { nvcc -arch="$ARCH" -Xcompiler -fPIC "$@"; }
  compile -dc "$src/air.cu" "$src/step.cu"
  compile -dc -DRATE=5 "$src/air.cu" -o edited.o
  compile -c "$src/air.cu" -o whole.o
  compile -c "$src/glide.cu"
  compile -dlink air.o -o air_link.o
  compile -dlink air.o step.o -o link.o
  g++ -x c -c "$src/caller.c"
}

setup() { cd "$BATS_TEST_TMPDIR" || return; }

take() { (cd "$BATS_FILE_TMPDIR" && cp -p "$@" "$BATS_TEST_TMPDIR"); }

archive() { (cd "$BATS_FILE_TMPDIR" && ar rcs "$BATS_TEST_TMPDIR/$1" "${@:2}"); }

device_link() { nvcc -arch="$ARCH" -dlink -o out.o "$@"; }

@test "inspect says what each file is, defines, wants and covers" {
  take step.o link.o whole.o caller.o
  archive libair.a air.o
  g++ step.o link.o libair.a -lcudart -o run
  prints "step.o: relocatable object, $ARCH" linklab inspect .
  shows 'wants +drag\(float\)'
  shows 'libair.a\(air.o\): relocatable object'
  shows 'defines +drag\(float\)'
  shows 'link.o: device-link object'
  shows 'covers +air.cu, step.cu'
  shows 'whole.o: whole-program object'
  shows 'run: executable'
  shows '1 without device code'
}

@test "no command edits an archive that the build does not make" {
  take step.o
  archive libair.a air.o air_link.o
  logged device_link step.o libair.a
  finds prelinked-archive certain diagnose build.log
  shows '"commands": \[\]'
}

@test "the second object of ld -r is not blamed for a missing __device__" {
  take step.o air.o
  ld -r step.o air.o -o both.o
  logged_verbosely nvcc -arch="$ARCH" -dlink both.o -o out.o
  finds missing-device-library certain diagnose build.log
  shows 'merged by ld -r'
}

@test "one definition compiled twice is told from two definitions" {
  take air.o step.o
  sed s/RATE/4/ "$BATS_TEST_DIRNAME/src/air.cu" | tail -n 3 >water.cu
  cp "$BATS_TEST_DIRNAME/src/air.cu" copy.cu
  nvcc -arch="$ARCH" -dc water.cu copy.cu
  logged device_link step.o air.o water.o
  finds duplicate-device-symbol certain diagnose build.log
  logged device_link step.o air.o copy.o
  finds device-function-in-header certain diagnose build.log
}

@test "without rdc, a device function defined twice is told from a host function" {
  take whole.o glide.o
  cp whole.o again.o
  logged g++ -shared whole.o again.o -o libair.so
  finds device-function-in-header likely diagnose build.log

  echo 'void start_glide() {}' | g++ -x c++ -c - -o host.o
  logged g++ -shared glide.o host.o -o libglide.so
  prints 'cannot explain' linklab diagnose build.log
}

@test "gold and lld are read like GNU ld" {
  need gold
  need lld
  take air.o step.o
  for linker in bfd gold lld; do
    logged_verbosely g++ -fuse-ld=$linker step.o air.o -lcudart -o run
    finds missing-dlink certain diagnose build.log
    shows '(step|air).o needs a device link'
  done
}

@test "a device link is stale when its object changed, not when it was touched" {
  take air.o step.o link.o
  touch air.o
  finds_nothing inspect .
  cp "$BATS_FILE_TMPDIR/edited.o" air.o
  finds stale-dlink certain inspect .
  shows 'air.o has since changed drag\(float\)'
}

@test "a device link is stale when its object has got a new module id" {
  take step.o link.o
  nvcc -arch="$ARCH" -dc -Ddrag=thrust "$BATS_TEST_DIRNAME/src/air.cu"
  run -1 linklab inspect link.o air.o
  shows 'the device link is older than air.cu'
}

@test "a program shows a stale device link with no object beside it" {
  g++ "$BATS_FILE_TMPDIR"/{step.o,air.o,link.o} -lcudart -o fresh
  g++ "$BATS_FILE_TMPDIR"/{step.o,edited.o,link.o} -lcudart -o stale
  finds_nothing inspect fresh
  finds stale-dlink likely inspect stale
  strip stale
  finds stale-dlink likely inspect stale
}

@test "an empty device image, in the device-link object and in the program" {
  need older-arch
  take air.o step.o
  nvcc -arch="$OLD_ARCH" -dlink air.o step.o -o link.o
  finds arch-mismatch certain inspect .
  g++ step.o air.o link.o -lcudart -o run
  finds arch-mismatch certain inspect run
}

@test "--gpu checks that a GPU can run the files" {
  take glide.o air.o step.o
  finds_nothing inspect --gpu "$ARCH" .
  finds no-kernel-image certain inspect --gpu 3.5 air.o step.o
  finds no-kernel-image certain inspect --gpu 3.5 glide.o
  refuses 'not an architecture' inspect --gpu hopper glide.o
}

@test "--gpu knows that the driver can link the PTX that a program carries" {
  local src=$BATS_TEST_DIRNAME/src
  nvcc -arch=sm_80 -rdc=true "$src/step.cu" "$src/air.cu" -o portable
  finds_nothing inspect --gpu sm_90 portable
  finds no-kernel-image certain inspect --gpu sm_75 portable
}

@test "--gpu must hold for every kernel, whatever other images there are" {
  nvcc -gencode arch=compute_75,code=sm_75 -c "$BATS_TEST_DIRNAME/src/advance.cu"
  echo '__global__ void late() {} int main() { late<<<1, 1>>>(); }' >late.cu
  nvcc -arch=sm_80 -c late.cu
  nvcc -arch=sm_75 late.o -o empty_image
  finds no-kernel-image certain inspect --gpu sm_75 empty_image
  finds_nothing inspect --gpu sm_90 empty_image
  g++ late.o advance.o -lcudart -o mixed
  finds no-kernel-image likely inspect --gpu sm_80 mixed
  shows 'bump<float>.* for sm_75 only'
}

@test "a link for PTX alone checks no symbol" {
  local src=$BATS_TEST_DIRNAME/src
  nvcc -arch=compute_80 -dc "$src/step.cu" "$src/air.cu"
  prints 'wants +drag' linklab inspect step.o
  nvcc -arch=compute_80 step.o -o short
  finds missing-device-library likely inspect short
  nvcc -arch=compute_80 step.o air.o -o whole
  finds_nothing inspect --gpu sm_90 whole
  finds no-kernel-image certain inspect --gpu sm_75 whole
}

@test "LTO code that nothing has linked makes the check incomplete" {
  need lto
  nvcc -gencode "arch=compute_${ARCH#sm_},code=lto_${ARCH#sm_}" -dc "$BATS_TEST_DIRNAME/src/air.cu"
  refuses 'has only LTO code' inspect air.o
}

@test "a library that hides its module can get no device link, and stripping does not hide that" {
  nvcc -arch="$ARCH" -Xcompiler -fPIC,-fvisibility=hidden -dc "$BATS_TEST_DIRNAME/src/air.cu"
  g++ -shared -s air.o -lcudart -o plug.so
  finds unlinked-plugin certain inspect plug.so
}

@test "a library that exports its module may leave the device link to its user" {
  take air.o step.o link.o
  g++ -shared air.o -lcudart -o libair.so
  finds unlinked-plugin likely inspect libair.so
  g++ -s step.o link.o -L. -lair -lcudart -o run
  finds_nothing inspect run libair.so
}

@test "a copy of a plugin gets no device link of its own" {
  take air.o step.o
  g++ -shared air.o step.o -lcudart -o plug.so
  mkdir copy && cp plug.so copy
  run -1 linklab inspect .
  [[ $(grep -c -e '-dlink' <<<"$output") == 1 ]]
  shows "-arch=$ARCH"
}

@test "a variable that no kernel reads does not make a program stale" {
  echo 'static __constant__ float w[3]; __global__ void use(float* p) { *p = w[1]; }' >use.cu
  echo 'static __constant__ float w[3]; int main() { cudaMemcpyToSymbol(w, "ab", 2); }' >set.cu
  nvcc -arch="$ARCH" -rdc=true set.cu use.cu -o run
  finds_nothing inspect run
}

@test "one kernel that a program's device link left out, among others that it took" {
  need older-arch
  take air.o step.o
  nvcc -gencode "arch=compute_${OLD_ARCH#sm_},code=$OLD_ARCH" -dc "$BATS_TEST_DIRNAME/src/glide.cu"
  prints 'not found' nvcc -arch="$ARCH" step.o air.o glide.o -o run
  finds arch-mismatch certain inspect run
}

@test "the graph marks the fault, and keeps odd names as text" {
  cp "$BATS_FILE_TMPDIR/step.o" 'a"]<b>.o'
  archive libair.a air.o air_link.o
  run -1 linklab inspect --graph .
  shows '^flowchart TD'
  shows 'libair.a</b>.*:::fault'
  shows '<b>prelinked-archive</b>'
  shows '<b>a#34;#93;#60;b#62;.o</b>'
}

@test "odd characters in names" {
  local name
  for name in -x.o 'a b,c.o' $'new\nFile: line.o' $'\e[31m.o' $'\xff.o' @list.o 'é(x).o'; do
    cp "$BATS_FILE_TMPDIR/air.o" "./$name"
  done
  run -0 linklab inspect .
  [[ $(grep -c 'defines  drag(float)' <<<"$output") == 7 ]]
  lacks $'\e'
}

@test "unreadable files each get a line, and the rest is still judged" {
  take step.o
  archive libair.a air.o air_link.o
  head -c 3000 libair.a >cut.a
  head -c 3000 step.o >cut.o
  touch empty.o
  ln -s loop.o loop.o
  ln -s . again
  mkfifo pipe
  run -1 linklab inspect . absent.o pipe
  shows 'explain prelinked-archive'
  shows 'cut.a: truncated'
  shows 'cut.o: truncated'
  shows 'empty.o: the file is empty'
  shows 'loop.o: Too many levels of symbolic links'
  shows 'absent.o: No such file'
  shows 'pipe: not a regular file'
  refuses 'cut.a: truncated' inspect cut.a
}

@test "a member that is no object, two members of one name, and a very deep folder" {
  take air.o step.o
  echo notes >notes.txt
  mkdir again && cp step.o again/air.o
  ar qc libair.a air.o notes.txt again/air.o
  prints 'defines +drag' linklab inspect libair.a
  shows 'wants +drag'

  local deep
  deep=$(printf 'd/%.0s' {1..1200})
  mkdir -p "$deep" && mv air.o "$deep"
  prints 'defines +drag' linklab inspect d
  rm -r d
}

@test "without cuobjdump it says so, and goes on with host symbols" {
  take air.o step.o
  archive libair.a air.o
  CUOBJDUMP=absent refuses 'cuobjdump was not found' inspect .
  shows "libair.a\(air.o\): relocatable object"
  CUOBJDUMP=false refuses 'device symbols were not read' inspect .
  logged_verbosely g++ step.o air.o -lcudart -o run
  CUOBJDUMP=absent finds missing-dlink certain diagnose build.log
}

@test "too much device code makes the check incomplete, unless the library is NVIDIA's" {
  take glide.o
  printf '%s\n' '.section .nv_fatbin,"a"' '.zero 17 << 20' '.section .note.GNU-stack' | as -o pad.o
  g++ -shared glide.o pad.o -lcudart -o libglide.so
  refuses 'The check is incomplete' inspect libglide.so
  mv libglide.so libcufft.so
  finds_nothing inspect libcufft.so
  refuses 'not checked for each kernel' inspect --gpu "$ARCH" libcufft.so
}

@test "it changes no file, and runs no command from a log" {
  take step.o
  archive libair.a air.o air_link.o
  logged_verbosely nvcc -arch="$ARCH" -dlink step.o libair.a -o out.o
  # shellcheck disable=SC2016  # The log must hold these unexpanded.
  echo 'nvcc -c a.cu $(touch ran) `touch ran` && touch ran' >>build.log
  local before
  before=$(ls -lR --full-time)
  run -1 linklab diagnose build.log
  run -1 linklab inspect --graph .
  [[ $(ls -lR --full-time) == "$before" ]]
}
