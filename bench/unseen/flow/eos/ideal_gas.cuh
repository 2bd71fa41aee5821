#pragma once

struct IdealGas {
  __device__ double pressure(double x) const;
  double k;
};
