#pragma once

constexpr int kProducts = 4;

// Each function takes an array in device memory, with a number of units for
// each product. It replaces them with the numbers that are now in stock.
extern "C" void deliver(int* units);  // in libdeliveries.so
extern "C" void sell(int* units);     // in libsales.so
