#pragma once

#include <string>

#include "program/picture.h"

namespace tracer {

// The file is not compressed, so that the renderer needs no other library.
void write_png(const std::string& path, const Picture& picture);

}  // namespace tracer
