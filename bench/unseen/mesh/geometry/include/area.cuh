#pragma once

namespace geo {

__device__ float triangle_area(float x);

}
