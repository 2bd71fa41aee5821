#pragma once

// Replaces n small phases in device memory with rough heights.
void preview(float* values, int n);
