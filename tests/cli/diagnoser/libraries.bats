# Processes with several shared libraries, in the layouts that the cases do not have.
# shellcheck disable=SC2016  # The dollars in single quotes are the loader's and make's.
load ../../helpers
load verbs

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  local name
  for name in a b; do
    echo "__device__ int add(int); __global__ void k$name(int* p) { *p = add(*p); }" >$name.cu
  done
  compile a.cu b.cu
  # Every version of base.cu starts with the same function, so all have one module id.
  base() {
    echo "__device__ int first() { return 0; } $2 __device__ int add(int n) { return $3; }" >base.cu
    compile base.cu -o "$1.o"
  }
  base preset '__device__ int total = 5;' 'atomicAdd(&total, n)'
  base tables '__constant__ int c[] = {1, 2}; __device__ int g[] = {3, 4};' 'c[n] + g[n]'
  base edited '__device__ int total;' 'total -= n'
  base base '__device__ int total;' 'total += n'
  device_link a.o base.o -o a.link.o
  device_link b.o base.o -o b.link.o
  device_link a.o b.o base.o -o all.link.o
  echo 'int main() {}' | g++ -x c++ -c - -o main.o
}

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  cp -p "$BATS_FILE_TMPDIR"/*.{o,cu} .
  export TMPDIR=$BATS_TEST_TMPDIR COLUMNS=100
  unset MAKEFLAGS
}

compile() { nvcc -arch="$ARCH" -Xcompiler -fPIC -dc "$@"; }
device_link() { nvcc -arch="$ARCH" -Xcompiler -fPIC -dlink "$@"; }
link() { g++ -o "$1" -L. -Wl,-rpath,'$ORIGIN',--no-as-needed "${@:2}" -lcudart; }
library() { link "lib$1.so" -shared "${@:2}"; }

# two_libraries OPTION...: each holds base.o, and has a device link over it.
two_libraries() {
  library a a.o a.link.o base.o "$@"
  library b b.o b.link.o base.o "$@"
  link app main.o -la -lb
}

unlinked_libraries() { library base base.o && library a a.o && library b b.o; }

@test "a module in two device links is found from the program alone, though all is stripped" {
  two_libraries -s
  finds module-in-two-device-links likely inspect app
  [[ $(tr -d ' \n' <<<"$output") == *'"source":"base.cu","held_by":["liba.so","libb.so"],"device_links":["liba.so","libb.so"]'* ]]
  link app main.o b.o b.link.o base.o -la
  finds module-in-two-device-links likely inspect app
}

@test "two last libraries over one base clash, unless the program's device link replaces both" {
  library base base.o
  library a a.o a.link.o -lbase
  library b b.o b.link.o -lbase
  link app main.o -la -lb
  run -1 linklab inspect app
  shows 'base.cu +is in libbase.so; 2 device links, in liba.so and libb.so'
  shows 'explain module-in-two-device-links'
  link app main.o all.link.o -la -lb -lbase
  finds_nothing inspect app
}

@test "a version script, or loading as plugins, gives each library its own variable" {
  echo '{ local: *; };' >none.map
  two_libraries -s -Wl,--version-script=none.map
  finds duplicate-device-state likely inspect app
  two_libraries
  finds duplicate-device-state possible inspect liba.so libb.so
  echo 'const char* plugins[] = {"liba.so", "libb.so"}; int main() {}' | g++ -x c++ - -o host
  finds duplicate-device-state likely inspect host liba.so libb.so
}

@test "a variable with a first value is state only if device code writes it" {
  copies_of() {
    cp "$1" base.o
    device_link a.o base.o -o a.link.o
    device_link b.o base.o -o b.link.o
    two_libraries -Wl,-Bsymbolic
  }
  copies_of tables.o
  finds_nothing inspect app
  copies_of preset.o
  finds duplicate-device-state likely inspect app
}

@test "one device link is healthy in the program and in a last library" {
  unlinked_libraries
  finds_nothing inspect lib*.so
  link app main.o all.link.o -la -lb -lbase
  library last all.link.o -la -lb -lbase
  rm ./*.o
  finds_nothing inspect app
  shows 'a.cu +is in liba.so; one device link, in app'
  finds_nothing inspect liblast.so
  finds_nothing inspect .
}

@test "a replaced library is stale by its contents, or by its module's id, and not by its time" {
  unlinked_libraries
  link app main.o all.link.o -la -lb -lbase
  touch -d tomorrow libbase.so
  finds_nothing inspect app
  library base edited.o
  finds stale-dlink likely inspect app
  cd "$BATS_FILE_TMPDIR"
  echo '__device__ int add(int n) { return n; }' >base.cu
  compile base.cu -o "$BATS_TEST_TMPDIR/renamed.o"
  cd "$BATS_TEST_TMPDIR"
  library base renamed.o
  finds stale-dlink likely inspect app
  shows 'under an id that the link does not know'
  lacks unlinked-plugin
}

@test "a library that was left out of the one device link is not given one of its own" {
  unlinked_libraries
  printf '%b\n' 'app: liba.so libb.so libbase.so' '\tg++ main.o a.link.o -Wl,--no-as-needed $^ -lcudart -o $@' \
    'lib%.so: %.o' '\tg++ -shared $< -lcudart -o $@' >Makefile
  run -2 linklab run --json -- make -B
  shows '"cause": "missing-dlink"'
  shows 'give it no device link of its own'
  lacks '"patch": "'
  run -0 linklab run --json -- make -B libbase.so
  lacks '"patch": "'
  link app main.o a.link.o -la -lb -lbase -Wl,--allow-shlib-undefined
  run -1 linklab inspect app
  shows 'b.cu +is in libb.so; no device link'
  shows 'give it no device link of its own'
}

@test "a hidden module is found in the log and in the files, and the patch exports it" {
  rm ./*.o
  printf '%b\n' "N = nvcc -arch=$ARCH -Xcompiler -fPIC" 'app: link.o libbase.so' \
    "\tg++ $BATS_FILE_TMPDIR/main.o a.o \$^ -Wl,-rpath,'\$\$ORIGIN' -lcudart -o \$@" \
    'libbase.so: base.o' '\tg++ -shared $< -lcudart -o $@' \
    'link.o: a.o base.o' '\t$(N) -dlink $^ -o $@' \
    '%.o: %.cu' '\t$(N) -Xcompiler -fvisibility=hidden -dc $< -o $@' >Makefile
  logged make
  finds hidden-fatbin certain diagnose build.log
  finds hidden-fatbin likely inspect .
  linklab run --diff -- make | patch -p1
  make
  finds_nothing inspect app
}

@test "a device link that shares the flag hides its half too, and the patch mends both" {
  rm ./*.o
  printf '%b\n' "N = nvcc -arch=$ARCH -Xcompiler -fPIC,-fvisibility=hidden" \
    'app: link.o libbase.so' \
    "\tg++ $BATS_FILE_TMPDIR/main.o a.o \$^ -Wl,-rpath,'\$\$ORIGIN' -lcudart -o \$@" \
    'libbase.so: base.o' '\tg++ -shared $< -lcudart -o $@' \
    'link.o: a.o base.o' '\t$(N) -dlink $^ -o $@' '%.o: %.cu' '\t$(N) -dc $< -o $@' >Makefile
  linklab run --diff -- make | patch -p1
  make -B
  finds_nothing inspect app
  nvcc -arch="$ARCH" -Xcompiler -fPIC,-fvisibility=hidden -dlink a.o base.o -o link.o
  logged make
  finds hidden-fatbin certain diagnose build.log
  shows 'hides the function that registers base.cu'
}

@test "a version script that hides the module is told apart from the compiler's flag" {
  echo '{ local: *; };' >none.map
  library base base.o -s -Wl,--version-script=none.map
  ar rcs libtwin.a base.o
  logged_verbosely g++ main.o a.o a.link.o libbase.so -lcudart -o app
  finds hidden-fatbin certain diagnose build.log
  shows 'list __fatbinwrap_\* there under global'
  echo '{ global: __fatbinwrap_*; local: *; };' >some.map
  library base base.o -s -Wl,--version-script=some.map
  link app main.o a.o a.link.o -lbase
  finds_nothing inspect app
}

@test "a library of the build that the loader misses is found, though a recipe changes folder" {
  mkdir out
  printf '%b\n' 'start: out/app' '\tcd out && ./app' 'open: out/libab.so' \
    '\t@echo "libab.so: cannot open shared object file"; false' \
    'out/app: out/libab.so' '\tg++ main.o -Lout -Wl,--no-as-needed -lab -o $@' \
    'out/libab.so:' '\tg++ -shared a.o b.o base.o all.link.o -lcudart -o $@' >Makefile
  run -2 linklab run -- make start
  shows 'cannot find libab.so for out/app'
  run -2 linklab run -- make open
  shows 'give dlopen its path'
}

@test "a library with no device link is asked for its objects, unless nvlink is given the library" {
  printf '%b\n' 'app: libbase.so link.o' '\tg++ main.o a.o $^ -lcudart -o $@' \
    'link.o:' "\\tnvcc -arch=$ARCH -dlink a.o \$(MORE) -o \$@" \
    'libbase.so: base.o' '\tg++ -shared $< -lcudart -o $@' \
    'base.o:' "\\tnvcc -arch=$ARCH -Xcompiler -fPIC -dc base.cu" >Makefile
  run -2 linklab run -- make
  shows 'base.o +defines it, but the device link never saw it'
  run -2 linklab run -- make MORE=libbase.so
  shows 'explain device-code-in-shared-library'
}
