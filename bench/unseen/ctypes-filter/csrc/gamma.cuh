#pragma once

__device__ float to_linear(float x);
