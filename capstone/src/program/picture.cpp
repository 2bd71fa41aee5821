#include "program/picture.h"

#include <cmath>
#include <cstdlib>

namespace tracer {

// Like film, this nears white slowly, so that highlights keep their shape.
// A screen's brightness then goes as the level to the power 2.2.
static uint8_t level_of(float light) {
  const float exposed = 1 - std::exp(-1.5f * greater(light, 0.0f));
  return std::lround(255 * std::pow(exposed, 1 / 2.2f));
}

Picture develop(int width, int height, const std::vector<Colour>& light) {
  Picture picture = {width, height, {}};
  for (const Colour& colour : light) {
    for (const float channel : {colour.x, colour.y, colour.z}) {
      picture.levels.push_back(level_of(channel));
    }
  }
  return picture;
}

double difference(const Picture& one, const Picture& other) {
  double sum = 0;
  for (size_t i = 0; i < one.levels.size(); ++i) {
    sum += std::abs(one.levels[i] - other.levels[i]);
  }
  return sum / one.levels.size();
}

}  // namespace tracer
