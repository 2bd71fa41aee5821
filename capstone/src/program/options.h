#pragma once

#include <optional>

namespace tracer {

struct Options {
  int scene = 1;  // Each number scatters the marbles in another way.
  // Their defaults depend on whether there is a GPU.
  std::optional<int> width, samples;
  bool filter = true;
  bool check_only = false;
};

// Throws an error that shows the usage, if the arguments do not fit it.
Options read_options(int argc, char** argv);

}  // namespace tracer
