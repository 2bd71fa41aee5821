#include "program/plugin.h"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

namespace tracer {

constexpr float kGlow = 0.45f;

static void* found(void* address) {
  if (address) return address;
  throw std::runtime_error(std::string("cannot load the filter: ") + dlerror());
}

FilterPlugin::FilterPlugin() {
  const auto path = std::filesystem::read_symlink("/proc/self/exe")
                        .replace_filename("libfilter.so");
  void* library = found(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL));
  void* entry = found(dlsym(library, "apply_filter"));
  entry_ = reinterpret_cast<decltype(entry_)>(entry);
}

std::vector<Colour> FilterPlugin::apply(Processor where,
                                        const Frame& frame) const {
  std::vector<Colour> result(frame.pixels.size());
  const FilterRequest request = {
      where, frame.quality.width, frame.quality.height,
      kGlow, frame.pixels.data(), result.data()};
  if (const char* error = entry_(&request)) throw std::runtime_error(error);
  return result;
}

}  // namespace tracer
