// The interface of the plugin libfilter.so, which the program opens with
// dlopen.
//
// The plugin has a device link of its own. Its kernels can neither call the
// renderer's device functions nor see its device variables, so the program
// hands over all that they need.
#pragma once

#include "support/pixel.h"

namespace tracer {

struct FilterRequest {
  Processor where;
  int width, height;
  float glow;           // How much of a bright light spills around it.
  const Pixel* pixels;  // Both arrays are in the host's memory.
  Colour* result;
};

// Returns nullptr, or a message that says what went wrong.
extern "C" const char* apply_filter(const FilterRequest* request);

}  // namespace tracer
