#pragma once

#include <vector>

#include "filter/filter.h"
#include "render/render.h"

namespace tracer {

// The filter in libfilter.so, which must be in the same folder as the program.
// It stays loaded until the program ends.
class FilterPlugin {
 public:
  FilterPlugin();

  std::vector<Colour> apply(Processor where, const Frame& frame) const;

 private:
  decltype(&apply_filter) entry_;
};

}  // namespace tracer
