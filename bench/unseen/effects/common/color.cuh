#pragma once

namespace fx {

__device__ float luma(float x);

}
