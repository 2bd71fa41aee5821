#pragma once

// Each function sorts n values in device memory, in place.
void fastest_first(int* times, int n);   // in libraces.so
void highest_first(int* scores, int n);  // in libscores.so
