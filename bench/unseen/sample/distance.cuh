#pragma once

__device__ float squaredDistance(float x);
