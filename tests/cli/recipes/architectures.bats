# archs.mk, asked with make -n.
load recipe

# chooses FLAGS [NAME=VALUE...] make [NAME=VALUE...]
chooses() {
  prints "^nvcc -std=c\\+\\+17 -O2 $1 -MMD -MP -dc main.cu" \
    env -u ARCH -u NVCC "${@:2}" -n -C "$ROOT/recipes/dynamic-parallelism"
}
real() { echo "-gencode arch=compute_$1,code=sm_$1"; }
virtual() { echo "-gencode arch=compute_$1,code=compute_$1"; }

@test "every recipe has the same archs.mk" {
  for copy in "$ROOT"/recipes/*/archs.mk; do
    diff "$ROOT/recipes/static-library/archs.mk" "$copy"
  done
}

@test "a list takes CMake's words and nvcc's" {
  chooses "$(real 80) $(real 90) $(virtual 80) $(virtual 90)" make ARCHS='80 90'
  chooses "$(real 80) $(virtual 90)" CUDAARCHS='80-real;90-virtual' make
  chooses "$(real 90a) $(virtual 90a) $(virtual 80)" make ARCHS='sm_90a compute_80'
  chooses -arch=native CUDAARCHS=native make
}

@test "the command line wins over CUDAARCHS, which wins over an exported ARCH" {
  chooses "$(real 86) $(virtual 86)" CUDAARCHS=80 make ARCH=sm_86
  chooses "$(real 80) $(virtual 80)" CUDAARCHS=80 ARCH=sm_86 make
  chooses "$(real 86) $(virtual 86)" ARCH=sm_86 make
  chooses -arch=all-major ARCH=aarch64 make
}
