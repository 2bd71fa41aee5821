#pragma once

__device__ unsigned next_random(unsigned x);
