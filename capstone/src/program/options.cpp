#include "program/options.h"

#include <charconv>
#include <stdexcept>
#include <string>

namespace tracer {

constexpr char kUsage[] =
    "usage: app [--scene N] [--width PIXELS] [--samples N] [--no-filter] "
    "[--check-only]";

Options read_options(int argc, char** argv) {
  Options options;
  for (int i = 1; i < argc; ++i) {
    const std::string option = argv[i];
    const auto number = [&](int least, int most) {
      const std::string text = ++i < argc ? argv[i] : "";
      const char* end = text.data() + text.size();
      int value = least - 1;
      const bool whole = std::from_chars(text.data(), end, value).ptr == end;
      if (whole && least <= value && value <= most) return value;
      throw std::runtime_error(option + " takes a number from " +
                               std::to_string(least) + " to " +
                               std::to_string(most));
    };
    if (option == "--scene") {
      options.scene = number(1, 999'999'999);
    } else if (option == "--width") {
      options.width = number(16, 4096);
    } else if (option == "--samples") {
      options.samples = number(1, 65536);
    } else if (option == "--no-filter") {
      options.filter = false;
    } else if (option == "--check-only") {
      options.check_only = true;
    } else {
      throw std::runtime_error("there is no option " + option + "\n" + kUsage);
    }
  }
  return options;
}

}  // namespace tracer
