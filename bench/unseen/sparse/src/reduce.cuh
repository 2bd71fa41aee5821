#pragma once

template <class T>
__device__ T row_sum(const T* row, int n);
