#pragma once

// Adds to the number of units of a product, and returns the new number.
__device__ int change_stock(int product, int units);
