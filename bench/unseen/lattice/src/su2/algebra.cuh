#pragma once

namespace su2 {

__device__ float trace(float x);

}
