// From light to the levels that a screen shows.
#pragma once

#include <cstdint>
#include <vector>

#include "support/vec3.h"

namespace tracer {

struct Picture {
  int width, height;
  std::vector<uint8_t> levels;  // Red, green and blue, from the top left.
};

Picture develop(int width, int height, const std::vector<Colour>& light);

// The mean difference between the levels of two pictures of one size.
double difference(const Picture& one, const Picture& other);

}  // namespace tracer
