#include "lab.h"
#include "shop.h"
#include "stock.cuh"

__global__ void remove_units(int* units) {
  const int product = threadIdx.x;
  units[product] = change_stock(product, -units[product]);
}

void sell(int* units) {
  remove_units<<<1, kProducts>>>(units);
  CUDA_CHECK_LAUNCH();
}
