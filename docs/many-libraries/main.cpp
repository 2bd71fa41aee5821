#include <cstdio>

#include "counting.h"

int main() {
  const int first = add_ten();
  const int second = add_one();
  std::printf("%d then %d.\n", first, second);
}
