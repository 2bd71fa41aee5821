#pragma once

__device__ float fir(const float* samples);
