#pragma once

namespace dsp {

__device__ float hann(float x);

}
