#include "shop.h"
#include "stock.cuh"

__device__ int stock[kProducts];

__device__ int change_stock(int product, int units) {
  return stock[product] += units;
}
