#pragma once

#include "render/render.h"

namespace tracer {

// A chain with one link for each library, on a floor strewn with marbles.
Scene make_scene(int number);

}  // namespace tracer
