#pragma once

#include <thrust/complex.h>

using Point = thrust::complex<float>;

// Multiplies n points in device memory by `turn`.
void rotate(Point* points, int n, Point turn);
