load ../../tests/helpers
load ../../tests/claims

MISSING='__cudaRegisterLinkedBinary_\w*relu_cu'

@test "broken: builds, and the plugin does not load" {
  broken_builds_as_expected
}

@test "fixed: builds with no warning" {
  fixed_builds_cleanly
}

@test "fixed: runs the plugin's kernel on the GPU" {
  fixed_runs_on_gpu
}

@test "Python cannot load the broken plugin, and can load the fixed one" {
  local load=("$PYTHON" -c 'import ctypes; ctypes.CDLL("./librelu.so")')
  use broken
  fails_with "undefined symbol: $MISSING" "${load[@]}"
  use fixed
  silently "${load[@]}"
}

@test "RTLD_LAZY does not help" {
  use broken
  g++ -x c++ - -ldl -o lazy <<'EOF'
#include <dlfcn.h>
int main() { return !dlopen("./librelu.so", RTLD_LAZY); }
EOF
  run sh -c '! ./lazy'
  shows "undefined symbol: $MISSING"
}

@test "-z defs moves the error to the library's link, and accepts the fix" {
  use fixed
  local link=(g++ -shared '-Wl,-z,defs' -o librelu.so)
  fails_with "undefined reference to .$MISSING" "${link[@]}" relu.o -lcudart
  silently "${link[@]}" relu.o dlink.o -lcudart
}

@test "nvcc -shared does the device link by itself" {
  use broken
  silently nvcc -arch="$ARCH" -shared relu.o -o librelu.so
  prints " [Tt] $MISSING" nm librelu.so
}

@test "the library loads through a last library that has its device link" {
  use broken
  nvcc -arch="$ARCH" -Xcompiler -fPIC -dlink relu.o -o dlink.o
  g++ -shared dlink.o -L. -lrelu -lcudart -Wl,-rpath,"$PWD" -o liblast.so
  silently "$PYTHON" -c 'import ctypes; ctypes.CDLL("./liblast.so")'
}

link_whole_program_plugin() {
  compile_once whole.o -arch="$ARCH" -Xcompiler -fPIC -c relu.cu
  g++ -shared -Wl,-z,defs whole.o -lcudart -o librelu.so
}

@test "plain -c needs no device link" {
  use broken
  silently link_whole_program_plugin
}

@test "both of those plugins are right on the GPU" {
  need gpu
  use broken
  nvcc -arch="$ARCH" -shared relu.o -o librelu.so
  gives_right_answer app
  link_whole_program_plugin
  gives_right_answer app
}
