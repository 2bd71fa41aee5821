# Real attempts, through `make check-N`. They build on each other's objects, which keeps
# them cheap. tests/unit/test_judge.py has every rule of the judge, on recorded facts.
# shellcheck disable=SC2016  # The $(...) in these edits are make's.
load ../../helpers
load ../../checkout
load ../../exercise

mended() {
  start_exercise "$1"
  apply_the_fix
}

@test "new names for a parameter, a function and a kernel change nothing" {
  mended 08-missing-rdc
  sed -i 's/pixel\b/p/g; s/brightness/luma/; s/to_grey/greyscale/' ./*.cu ./*.cuh
  solved
  says 'Next is exercise 3'
}

@test "files saved with CRLF, and another order of the link, change nothing" {
  mended 08-missing-rdc
  sed -i 's/^app: .*/app: main.o colour.o/; s/$/\r/' Makefile
  solved
}

@test "a changed formula, or a launch of half the size, is not a fix" {
  mended 08-missing-rdc
  sed -i s/587/578/ colour.cu
  not_solved 'brightness compiles to other device code.*To settle it|WRONG'
  prints 'what your last check showed' lab hint 8
  sed -i s/578/587/ colour.cu
  sed -i 's/<<<1, n>>>/<<<1, n \/ 2>>>/' main.cu
  not_solved 'Not solved yet. It builds, but the kernel to_grey gets fewer threads|WRONG'
}

@test "debug flags, timing, and printing from the host and from a kernel change nothing" {
  mended 08-missing-rdc
  sed -i '/^include/a NVCCFLAGS += -g -G -Xptxas -O0' Makefile
  sed -i '/^__global__/a std::printf("%d ", threadIdx.x);' main.cu
  sed -i '/require_gpu/a cudaEvent_t start; cudaEventCreate(&start); std::printf("starting");' main.cu
  solved
}

@test "-G changes nothing in a CMake build either" {
  need cmake
  mended 06-two-resolved-libraries
  sed -i '/^project/a string(APPEND CMAKE_CUDA_FLAGS " -G")' CMakeLists.txt
  solved
}

@test "-G is not taken on trust where it brings the fault back" {
  mended 54-one-header-two-ways
  sed -i '/^include/a NVCCFLAGS += -G' Makefile
  not_solved 'in this program that can change the answer|The error is still there'
}

@test "half a fix is progress, and the hints are about the error that is there now" {
  start_exercise 08-missing-rdc
  prints 'Hint 1 of 3: a nudge' lab hint 8
  sed -i '/^main.o:/{n;s/ -c / -dc /}' Makefile
  not_solved 'The error has changed: now main.o needs device code for brightness.*That is progress'
  shows '^ >> nvlink error'
  prints 'Hint 1 of 3: what your last check showed' lab hint 8
  says 'colour.o defines it, but was compiled as a whole program'
  lacks 'Hint 2|ptxas'
  not_solved 'That is progress'
  prints 'Hint 2' lab hint 8
  prints 'Hint 3' lab hint 8
  [[ $(grep -c $'^\t.* -c ' <<<"$output") == 1 ]]
}

@test "a library that the program goes round is not a fix" {
  start_exercise 05-prelinked-archive
  sed -i 's/^app: .*/app: main.o CudaUtilities.o libcudautilities.a/' Makefile
  sed -i '$s/.*/\t$(NVCC) $(NVCCFLAGS) main.o CudaUtilities.o -o $@/' Makefile
  not_solved 'Not solved yet.* still comes from the library'
}

@test "a kernel that is compiled twice is not mended by static" {
  start_exercise 02-included-cu
  sed -i '/^__global__/s/^/static /' transposeCUDA.cu
  not_solved 'Not solved yet.* compiled only once'
}

@test "a deleted upload, or a deleted launch from a kernel, is not solved" {
  mended 29-static-constant-in-header
  sed -i /cudaMemcpyToSymbol/d main.cu
  not_solved 'Not solved yet.*(the weights that the host sends|WRONG|still there)'
  mended 03-missing-dlink
  sed -i 's/fill_row<<<.*/;/' file.cu
  not_solved 'Not solved yet.*(launched another still does|WRONG)'
}

@test "moving the function into the header is against the task" {
  start_exercise 08-missing-rdc
  sed -e 1d -e 's/^__device__/inline &/' colour.cu >>colour.cuh
  sed -i 's/^app: .*/app: main.o/' Makefile
  not_solved 'the task asks that the function stays in its own file'
}

@test "a device link without -arch, and code for another GPU, are not fixes" {
  mended 08-missing-rdc
  sed -i '$s/$(NVCCFLAGS)//' Makefile
  not_solved 'a linker warns: nvlink warning : SM Arch'
  sed -i '$s/$(NVCC)/& $(NVCCFLAGS)/; /^include/a NVCCFLAGS := -arch=$(OTHER_ARCH:sm_%=compute_%) -code=$(OTHER_ARCH)' Makefile
  not_solved 'nothing to run|no device code that runs|exits with 2'
}

@test "a host side that does not launch, or does not check, is not a fix" {
  mended 19-size-mismatch
  sed -i 's/fares.to_host()/reference/' main.cpp
  not_solved 'lab::compare is not given a kernel.s result'
  sed -i '/fill_fare_table/d' main.cpp
  not_solved 'launches no kernel'
  sed -i 's/return lab::compare.*/std::puts("fares: 50 of 50 values match the host reference");/' main.cpp
  not_solved 'launches no kernel'
}

@test "wrong initial data on the device is not a fix" {
  mended 19-size-mismatch
  sed -i 's/30, 120/120, 30/' tariff.cu
  not_solved 'the device variable tariff has another type or other values|WRONG'
}

@test "a header that one file does not need shares no definition" {
  start_exercise 19-size-mismatch
  sed -i 's/  int base;/& int per_minute;/' fares.cu
  sed -i '1i #include "fares.h"' tariff.cu
  not_solved 'the task asks that the files share one definition'
}

@test "a copy to a device variable in the wrong direction is not a fix" {
  mended 29-static-constant-in-header
  sed -i '/cudaMemcpyToSymbol/s/));/, 0, cudaMemcpyDeviceToHost));/' ./*.cu
  not_solved 'direction does not fit|exits with 2'
}

@test "a rebuild that is right only in a serial make is not a fix" {
  start_exercise 30-stale-dlink
  sed -i 's/^dlink.o: main.o/& tax.cu/' Makefile
  not_solved 'right with make -j too'
  sed -i 's/^dlink.o: .*/& | tax.o/' Makefile
  solved
}

@test "a toolkit that cannot link LTO is not the learner's mistake" {
  mended 08-missing-rdc
  sed -i '/^include/a NVCCFLAGS += -dlto' Makefile
  run lab check "$CASE"
  shows '^(Solved|Not verified)'
}

@test "an archive is not in use if its object is on the link too" {
  mended 01-double-dlink
  sed -i 's/^dlink.o: .*/dlink.o: main.o filters.o/; s/^app: main.o/& filters.o/' Makefile
  not_solved 'stays in a static library'
}

@test "a tail launch in the learner's own names solves case 10, and a race does not" {
  mended 10-device-synchronize-removed
  sed -i 's/add_up/finish/; s/\bterms\b/parts/g' dot.cu
  solved
  sed -i s/TailLaunch/FireAndForget/ dot.cu
  without_gpu
  LAB_CONFIG='' REQUIRE_GPU='' not_solved 'Not verified. It builds cleanly, but only a GPU can tell'
}

@test "an explicit specialisation solves case 13" {
  start_exercise 13-uninstantiated-template
  cat >>clip.cu <<'END'
template <>
__device__ float clip<float>(float v, float most) {
  if (v < -most) return -most;
  return v > most ? most : v;
}
END
  solved
}

@test "a program that prints for ever is stopped, and its escapes do not reach the terminal" {
  mended 19-size-mismatch
  sed -i 's/int main() {/& for (;;) std::puts("\\033[2J");/' main.cpp
  not_solved 'stopped after printing'
  sed -i 's/for (;;) //' main.cpp
  solved
  [[ $output != *$'\e'* ]]
}

@test "a check runs only the commands whose inputs changed, whatever the Makefile names" {
  mended 19-size-mismatch
  solved
  solved
  lacks '\$ (nvcc|g\+\+)'
  sed -i "s/-c \$</-DEDITED=$RANDOM$RANDOM &/; s/ fares.h//" Makefile
  solved
  shows ' -DEDITED='
  shows 'tariff.o is up to date'
  echo '#error stale' >>fares.h
  not_solved 'error stale'
}
