#include "potential.h"

__device__ double lennard_jones(double x) {
  return 4 * (x * x - x);
}
