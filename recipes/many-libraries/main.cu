// A program with a kernel of its own, which calls into all three libraries.
#include <cstdio>

#include "counter.h"
#include "cubes.h"
#include "squares.h"

__global__ void add_each_fifth_power() {
  const int n = blockIdx.x + 1;
  add_to_total(square(n) * cube(n));
}

const char* sum_three_powers(int count, long long* result) {
  add_each_fifth_power<<<count, 1>>>();
  if (cudaError_t error = cudaGetLastError()) return cudaGetErrorString(error);
  if (const char* error = add_squares(count)) return error;
  if (const char* error = add_cubes(count)) return error;
  return take_total(result);
}

int main() {
  const int count = 100;
  int right = 0;
  long long expected = 0;
  for (long long n = 1; n <= count; ++n) {
    long long sum;
    if (const char* error = sum_three_powers(n, &sum)) {
      std::fprintf(stderr, "sum_three_powers: %s\n", error);
      return 2;
    }
    expected += n * n + n * n * n + n * n * n * n * n;
    right += sum == expected;
  }
  std::printf("%d of %d values are right\n", right, count);
  return right != count;
}
