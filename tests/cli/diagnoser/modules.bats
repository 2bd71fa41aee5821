# Modules that a program gives to the driver, in forms that case 57 does not have.
load ../../helpers
load verbs

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  echo '__device__ int inc(int); __global__ void k(int* p) { printf("%d", inc(*p)); }' >k.cu
  nvcc -arch="$ARCH" -include cstdio -rdc=true -ptx k.cu
  nvcc -arch="$ARCH" -rdc=true -cubin k.ptx
  echo 'void cuModuleLoad() {} void cuLinkCreate_v2() {}' | sed 's/void/extern "C" &/g' |
    g++ -shared -x c++ - -o libdriver.so
}

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  cp "$BATS_FILE_TMPDIR"/k.{ptx,cubin} .
}

# program STATEMENTS: builds `run`, which imports what it calls from a stand-in for the driver.
program() {
  echo "extern \"C\" { void cuModuleLoad(const char*); void cuLinkCreate_v2(); } int main() { $1; }" |
    g++ -x c++ - -L"$BATS_FILE_TMPDIR" -ldriver -Wl,-rpath,"$BATS_FILE_TMPDIR" -o run
}

@test "a module that the program names is read, and the driver's own functions are not missed" {
  local module
  for module in k.ptx k.cubin; do
    program "cuModuleLoad(\"$module\")"
    finds unlinked-module likely inspect run
    shows "$module has a module that lacks inc\(int\)"
    lacks vprintf
  done
}

@test "a module that lacks a function settles the driver's error, and no guess is left" {
  program 'cuModuleLoad("k.ptx")'
  printf '%s\n' 'g++ main.cpp -o run' 'cuModuleLoad: CUDA_ERROR_INVALID_PTX' >build.log
  finds unlinked-module likely diagnose build.log
  lacks possible
}

@test "PTX is found as a string of the program" {
  program "cuModuleLoad(R\"ptx($(cat k.ptx))ptx\")"
  finds unlinked-module likely inspect run
}

@test "a program that links at run time may have relocatable modules" {
  program 'cuLinkCreate_v2(); cuModuleLoad("k.cubin")'
  finds_nothing inspect .
}

@test "a relocatable module that the program does not name is no fault" {
  program 'cuModuleLoad("linked.cubin")'
  finds_nothing inspect .
}

@test "PTX that lacks only a variable is no fault, since the driver loads it" {
  printf '%s\n' '.version 8.0' '.extern .global .u32 gain;' '.visible .entry k() { ret; }' >k.ptx
  program 'cuModuleLoad("k.ptx")'
  finds_nothing inspect run
}

@test "a module that is cut short is passed over" {
  truncate -s 100 k.cubin
  program 'cuModuleLoad("k.cubin")'
  finds_nothing inspect run
}

@test "a linked module's record of its own inputs is not taken for what the program loads" {
  echo '__device__ int inc(int x) { return x + 1; }' >inc.cu
  nvcc -arch="$ARCH" -G -rdc=true -cubin inc.cu -o inc.cubin
  nvcc -arch="$ARCH" -G -rdc=true -cubin k.ptx -o k.cubin
  nvcc -arch="$ARCH" -G -dlink -cubin k.cubin inc.cubin -o linked.cubin
  program 'asm(".pushsection .rodata; .incbin \"linked.cubin\"; .popsection"); cuModuleLoad("")'
  run -0 linklab inspect run
  lacks unlinked-module
}
