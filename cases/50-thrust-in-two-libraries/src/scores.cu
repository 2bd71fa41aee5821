#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "ranking.h"

void highest_first(int* scores, int n) {
  thrust::sort(thrust::device, scores, scores + n, thrust::greater<int>());
}
