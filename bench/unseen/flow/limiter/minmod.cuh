#pragma once

__device__ double minmod(double x);
