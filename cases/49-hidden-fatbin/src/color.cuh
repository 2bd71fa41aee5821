#pragma once

// Marks what libcolor.so offers to its users.
#define COLOR_API __attribute__((visibility("default")))

// How bright a color 0xRRGGBB looks, from 0 to 255.
COLOR_API __host__ __device__ int brightness(int color);
