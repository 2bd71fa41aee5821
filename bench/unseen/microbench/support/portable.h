#pragma once

#ifdef __CUDACC__
#define HD __host__ __device__
#else
#define HD
#endif

HD float checksum(float x);
