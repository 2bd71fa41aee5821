#pragma once

#include <vector>

#include "materials/material.h"
#include "support/buffer.h"

namespace tracer {

// A scene's materials, as objects that one processor can call.
//
// An object with virtual functions points to a table of their addresses, and
// each processor has its own. So it is made by the processor that will use it.
class Palette {
 public:
  Palette(Processor where, const std::vector<Finish>& finishes);

  // In the order of the finishes.
  Span<const Material*> materials() const { return materials_.span(); }

 private:
  Buffer<MaterialSlot> slots_;
  Buffer<const Material*> materials_;
};

}  // namespace tracer
