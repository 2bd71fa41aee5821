#pragma once

#include "support/vec3.h"

namespace tracer {

// A scene's description of a material. It is plain data, so it can be copied
// to the GPU.
struct Finish {
  enum Kind { kLacquer, kTiles, kMetal, kGlass, kLamp };

  Kind kind;
  Colour colour;
  float roughness = 0;  // How much reflections are blurred, from 0 to 1.
};

}  // namespace tracer
