// A program that g++ builds alone. The last library brings the device link.
#include <cstdio>

#include "sums.h"

int main() {
  const int count = 100;
  int right = 0;
  long long expected = 0;
  for (long long n = 1; n <= count; ++n) {
    long long sum;
    if (const char* error = sum_powers(n, &sum)) {
      std::fprintf(stderr, "sum_powers: %s\n", error);
      return 2;
    }
    expected += n * n + n * n * n;
    right += sum == expected;
  }
  std::printf("%d of %d values are right\n", right, count);
  return right != count;
}
