#pragma once

__device__ double lennard_jones(double x);
