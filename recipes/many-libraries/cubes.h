#pragma once

// Adds the cubes of 1 to count to the total.
const char* add_cubes(int count);

#ifdef __CUDACC__
__device__ long long cube(long long n);
#endif
