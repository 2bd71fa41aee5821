#pragma once

// The height of a wave, at a phase in radians.
template <typename T>
__noinline__ __device__ T wave(T phase) {
  return 2 * sin(phase);
}
