#pragma once

// Each launches a kernel that adds to the total, and returns the new total.
extern "C" int add_ten();
extern "C" int add_one();
