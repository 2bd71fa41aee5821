#pragma once

void drop(float* v, int n);
