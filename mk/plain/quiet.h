// In device code, printf now evaluates its arguments and prints nothing.
#ifdef __CUDA_ARCH__
#include <cstdio>

template <typename... Arguments>
__host__ __device__ __forceinline__ int quiet_printf(Arguments...) {
  return 0;
}

namespace std {
using ::quiet_printf;
}

#define printf quiet_printf
#endif
