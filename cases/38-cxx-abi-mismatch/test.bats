load ../../tests/helpers

@test "broken: builds, and the extension does not load" {
  broken_builds_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: runs the extension's kernel on the GPU" {
  fixed_runs_on_gpu
}

@test "Python cannot load the broken extension, and can load the fixed one" {
  local load=("$PYTHON" -c 'import ctypes; ctypes.CDLL("./extension.so")')
  use broken
  fails_with 'undefined symbol: \w*__cxx11' "${load[@]}"
  use fixed
  silently "${load[@]}"
}

@test "the other way round the symbol has Ss, and a function with no string keeps its name" {
  use fixed
  prints ' T _ZN9framework13find_operatorEPKc$' nm -D libframework.so
  g++ -shared -fPIC -D_GLIBCXX_USE_CXX11_ABI=1 framework.cpp -o libframework.so
  prints ' T _ZN9framework13find_operatorEPKc$' nm -D libframework.so
  fails_with 'undefined symbol: _ZN9framework12add_operatorERKSs' ./app
  prints 'add_operator\(std::(basic_)?string' c++filt "${output##* }"
}

@test "the two strings differ in size" {
  local abi sizes=()
  for abi in 0 1; do
    sizes+=("$(g++ -D_GLIBCXX_USE_CXX11_ABI=$abi -include string -S -o - -x c++ - \
      <<<'int size = sizeof(std::string);' | grep -A1 ^size:)")
  done
  [[ ${sizes[0]} != "${sizes[1]}" ]]
}

@test "-z defs moves the error to the extension's link, and accepts the fix" {
  local link=(g++ -shared '-Wl,-z,defs' extension.o -L. -lframework -lcudart -o extension.so)
  use broken
  fails_with 'undefined.*framework::add_operator\(std::__cxx11' "${link[@]}"
  use fixed
  silently "${link[@]}"
}

@test "PyTorch reports the value that its own symbols show" {
  local folder
  folder=$("$PYTHON" -c 'import torch; print(torch.__path__[0])' 2>/dev/null) ||
    skip "PyTorch is not installed"
  local new=False
  if nm -D "$folder/lib/libc10.so" | grep -q ' T .*__cxx11'; then new=True; fi
  prints "^$new$" "$PYTHON" -c 'import torch; print(torch.compiled_with_cxx11_abi())'
}

@test "-z defs refuses a healthy Python extension" {
  cd "$BATS_TEST_TMPDIR"
  echo 'extern "C" void* PyLong_FromLong(long); void* one() { return PyLong_FromLong(1); }' >one.cpp
  silently g++ -shared -fPIC one.cpp -o one.so
  fails_with 'undefined.*PyLong_FromLong' g++ -shared -fPIC -Wl,-z,defs one.cpp -o one.so
}
