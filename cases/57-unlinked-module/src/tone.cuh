#pragma once

// Maps a pixel from 0 to 255 onto a brighter one.
__device__ int tone_curve(int pixel);
