// The base of the diamond: one total, in one device variable.
#pragma once

// Copies the total to the host and sets it to zero. Like every host function
// here, it returns null or the text of a CUDA error.
const char* take_total(long long* result);

#ifdef __CUDACC__
__device__ void add_to_total(long long amount);
#endif
