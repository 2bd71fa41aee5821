#include "sums.h"

#include "counter.h"
#include "cubes.h"
#include "squares.h"

const char* sum_powers(int count, long long* result) {
  if (const char* error = add_squares(count)) return error;
  if (const char* error = add_cubes(count)) return error;
  return take_total(result);
}
