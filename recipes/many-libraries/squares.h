#pragma once

// Adds the squares of 1 to count to the total.
const char* add_squares(int count);

#ifdef __CUDACC__
__device__ long long square(long long n);
#endif
