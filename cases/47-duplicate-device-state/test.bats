load ../../tests/helpers

# link_libraries FLAG...: links both of the broken variant's libraries again.
link_libraries() {
  local name
  for name in deliveries sales; do
    g++ -shared "$name.o" "$name.dlink.o" libstock.a "$@" -Wl,-rpath,"$CUDA_LIB" -lcudart \
      -o "lib$name.so"
  done
}

# from_python LIBRARY LIBRARY: delivers 10 of each product through the first, sells
# 3 through the second, and prints what is left. ctypes opens them with RTLD_LOCAL.
from_python() {
  python3 - "$@" <<'END'
import ctypes, sys

first, second = map(ctypes.CDLL, sys.argv[1:])
device = ctypes.c_void_p()
size = ctypes.c_size_t(16)
assert first.cudaMalloc(ctypes.byref(device), size) == 0
for function, count in (first.deliver, 10), (second.sell, 3):
    units = (ctypes.c_int * 4)(*[count] * 4)
    assert first.cudaMemcpy(device, units, size, 1) == 0
    function(device)
    assert first.cudaMemcpy(units, device, size, 2) == 0
print("left:", *units)
END
}

load_in_python() { python3 -c 'import ctypes, sys; ctypes.CDLL(sys.argv[1])' "$1"; }

@test "broken: builds with no warning" {
  broken_builds_as_expected
}

@test "broken: each library has a stock of its own" {
  files_show_the_cause
}

@test "broken: the sales do not see the deliveries, and no call fails" {
  broken_runs_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: keeps one stock on the GPU" {
  fixed_runs_on_gpu
}

@test "without -Bsymbolic a launch fails, as in case 46" {
  need gpu
  use broken
  link_libraries
  fails_with 'sales\.cu:.*: cudaError' ./app
}

@test "a version script splits the stock too" {
  use broken
  echo '{ global: deliver; sell; local: *; };' >shop.map
  link_libraries -Wl,--version-script=shop.map
  prints ' t __cudaRegisterLinkedBinary_\w*stock_cu' nm libsales.so
  need gpu
  fails_with 'WRONG: stock\[0\] is -3, expected 7' ./app
}

@test "so do two plugins that are opened with RTLD_LOCAL" {
  need gpu
  use broken
  link_libraries
  prints '^left: -3 -3 -3 -3$' from_python ./libdeliveries.so ./libsales.so
}

@test "copies of code and of constant data are harmless" {
  use broken
  cat >stock.cu <<'END'
__constant__ const int opening_stock[] = {10, 25, 8, 40};
__device__ int change_stock(int product, int units) { return opening_stock[product] + units; }
END
  nvcc -arch="$ARCH" -Xcompiler -fPIC -dc stock.cu
  ar rcs libstock.a stock.o
  local name
  for name in deliveries sales; do
    nvcc -arch="$ARCH" -Xcompiler -fPIC -dlink "$name.o" libstock.a -o "$name.dlink.o"
  done
  link_libraries -Wl,-Bsymbolic
  prints opening_stock cuobjdump -symbols deliveries.dlink.o
  prints opening_stock cuobjdump -symbols sales.dlink.o
  gives_right_answer app
}

@test "the last library loads in Python, and the others do not load without it" {
  use fixed
  silently load_in_python ./libshop.so
  fails_with 'undefined symbol: __cudaRegisterLinkedBinary_\w*sales_cu' load_in_python ./libsales.so
}

@test "Python sees one stock through the last library" {
  need gpu
  use fixed
  prints '^left: 7 7 7 7$' from_python ./libshop.so ./libshop.so
}

@test "--as-needed leaves the last library out" {
  use fixed
  g++ main.o -Wl,--as-needed,--allow-shlib-undefined libshop.so libdeliveries.so libsales.so \
    -Wl,-rpath,"$PWD" -lcudart -o app
  run -127 ./app
  shows 'undefined symbol: __cudaRegisterLinkedBinary_'
}
