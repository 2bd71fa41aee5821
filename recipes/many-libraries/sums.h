// The last library's own function. C linkage lets Python find it by name.
#pragma once

// Sums the squares and the cubes of 1 to count.
extern "C" const char* sum_powers(int count, long long* result);
