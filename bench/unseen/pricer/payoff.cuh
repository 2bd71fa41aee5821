#pragma once

namespace options {

__device__ float call_payoff(float x);

}
