#include "xorshift.h"

__device__ unsigned next_random(unsigned x) {
  return (x ^ x << 13) * 5u;
}
