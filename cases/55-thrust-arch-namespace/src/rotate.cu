#include "lab.h"
#include "rotate.h"

__global__ void multiply(Point* points, Point factor) {
  points[threadIdx.x] *= factor;
}

void rotate(Point* points, int n, Point turn) {
  multiply<<<1, n>>>(points, turn);
  CUDA_CHECK_LAUNCH();
}
