#pragma once

// Each function writes n new serial numbers to device memory.
void number_orders(int* serials, int n);   // in liborders.so
void number_refunds(int* serials, int n);  // in librefunds.so
