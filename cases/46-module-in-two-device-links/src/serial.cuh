#pragma once

// Hands out 1, 2, 3 and so on, and never the same number twice.
__device__ int next_serial();
