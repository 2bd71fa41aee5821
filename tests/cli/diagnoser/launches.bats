# Faults that show on the GPU, found in files of kinds that the cases do not have.
load ../../helpers
load verbs

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  local src=$BATS_TEST_DIRNAME/src
  g++ -O2 -x c++ -c "$src/early.cu" -o early.o
  nvcc -O2 -arch="${ARCH/sm/compute}" -c "$src/advance.cu"
}

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  cp "$BATS_FILE_TMPDIR"/*.o .
}

@test "a launch before main is found when its stub is inlined, and not once the order is right" {
  local option
  for option in -pie -no-pie; do
    g++ "$option" early.o advance.o -lcudart -o run
    finds launch-before-registration likely inspect .
    g++ "$option" advance.o early.o -lcudart -o run
    finds_nothing inspect .
  done
}

@test "a launch before main is found in a program that lld linked" {
  need lld
  g++ -fuse-ld=lld early.o advance.o -lcudart -o run
  finds launch-before-registration likely inspect .
}

@test "a constructor that only keeps the address of a launching function is no launch" {
  echo 'void advance(float*); void (*volatile op)(float*);
    struct Add { Add() { op = advance; } } add; int main() {}' | g++ -O2 -x c++ -c - -o early.o
  g++ early.o advance.o -lcudart -o run
  finds_nothing inspect .
}

@test "a program with the static runtime does not show whether it raises the stack limit" {
  rm ./*.o
  echo '__device__ int deep(int n) { return n < 2 ? n : deep(n - 1) * deep(n - 2); }
    __global__ void k(int* p) { *p = deep(*p); } int main() { k<<<1, 1>>>(0); }' >deep.cu
  nvcc -arch="$ARCH" -dc deep.cu
  prints 'cannot be statically determined' nvcc -arch="$ARCH" deep.o -o run
  finds unknown-stack-size likely inspect .
  finds unknown-stack-size possible inspect run
}

@test "symbol versions keep the kernels of two libraries apart" {
  rm ./*.o
  local n flags=(-arch="$ARCH" -Xcompiler -fPIC)
  if cuda_at_least 13.0; then flags+=(-device-entity-has-hidden-visibility=false); fi
  for n in 2 3; do
    echo "__global__ void scale(int* p) { *p *= $n; } void go$n() { scale<<<1, 1>>>(0); }" >$n.cu
    echo "V$n { global: *; };" >$n.map
    nvcc "${flags[@]}" -c $n.cu
    g++ -shared $n.o -lcudart -o lib$n.so
  done
  link() { echo 'int main() {}' | g++ -x c++ - -L. -Wl,--no-as-needed -l2 -l3 -o run; }
  link
  finds interposed-kernel likely inspect .
  for n in 2 3; do g++ -shared $n.o -Wl,--version-script=$n.map -lcudart -o lib$n.so; done
  link
  finds_nothing inspect .
}

@test "a counter that the host reads in one file, and a kernel raises in another, is found" {
  rm ./*.o
  local header='namespace stats { static __device__ int hits, other; }'
  echo "$header __global__ void count() { atomicAdd(&stats::hits, 1); }" >count.cu
  nvcc -arch="$ARCH" -c count.cu
  host_reads() {
    echo "$header void get(int* n) { cudaMemcpyFromSymbol(n, stats::$1, 4); }" >get.cu
    nvcc -arch="$ARCH" -c get.cu
  }
  host_reads other
  finds_nothing inspect .
  host_reads hits
  finds static-constant-in-header likely inspect .

  # The build has nothing left to do, and its test fails in words of its own.
  printf '%b\n' 'test: count.o get.o' '\t@echo the count is 0; false' '%.o: %.cu' '\tnvcc -c $<' >Makefile
  run -2 linklab run -- make test
  shows 'own copy of the device variable stats::hits'
}

@test "a plugin is found if no GPU can run both it and the program that names it" {
  [[ ${OLD_ARCH%?} != "${NEW_ARCH%?}" ]] || skip "this takes two families of GPU"
  echo '__global__ void own() {} const char* plugin = "plug.so"; int main() {}' >main.cu
  nvcc -gencode "arch=${NEW_ARCH/sm/compute},code=$NEW_ARCH" -c main.cu
  g++ main.o -lcudart -o run
  plugin_with() {
    nvcc -gencode "arch=${OLD_ARCH/sm/compute},code=$1" -Xcompiler -fPIC -c "$BATS_TEST_DIRNAME/src/advance.cu"
    g++ -shared advance.o -lcudart -o plug.so
  }
  plugin_with "$OLD_ARCH"
  finds no-kernel-image likely inspect run plug.so
  mv plug.so unnamed.so
  finds_nothing inspect run unnamed.so
  plugin_with "${OLD_ARCH/sm/compute}"
  finds_nothing inspect run plug.so
}
