#pragma once

// What it costs to send a parcel, in cents. It is in libpostage.so.
__host__ __device__ int postage(int grams);
