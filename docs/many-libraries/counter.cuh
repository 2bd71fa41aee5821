#pragma once

// Adds to a total that is kept on the GPU, and returns the new total.
__device__ int add(int amount);
