// Each of these feeds a kernel, times it, and checks it against the host.
// They return 0 for a right result and 1 for a wrong one.
#pragma once

#include "measure.h"

int run_hot_loop(Size size);
int run_nbody(Size size);
int run_bandwidth(Size size);
int run_function_pointer(Size size);
