#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "ranking.h"

void fastest_first(int* times, int n) {
  thrust::sort(thrust::device, times, times + n);
}
