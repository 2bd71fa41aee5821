// What a surface does to light.
#pragma once

#include <cstddef>

#include "geometry/ray.h"
#include "materials/finish.h"
#include "sampling/sampler.h"

namespace tracer {

// How a path goes on from a surface.
struct Bounce {
  Vec3 direction;
  Colour tint;  // The share of the light that survives.
  Colour glow;  // The light that the surface adds.
};

class Material {
 public:
  HOST_DEVICE explicit Material(const Finish& finish)
      : colour_(finish.colour), roughness_(finish.roughness) {}

  HOST_DEVICE virtual Bounce scatter(Vec3 incoming, const Hit& hit,
                                     Sampler& sampler) const = 0;

 protected:
  ~Material() = default;

  Colour colour_;
  float roughness_;
};

// Matte paint under a clear coat.
class Lacquer : public Material {
 public:
  using Material::Material;
  HOST_DEVICE Bounce scatter(Vec3 incoming, const Hit& hit,
                             Sampler& sampler) const override;
};

// A level floor of lacquered squares, light and dark by turns.
class Tiles : public Material {
 public:
  using Material::Material;
  HOST_DEVICE Bounce scatter(Vec3 incoming, const Hit& hit,
                             Sampler& sampler) const override;
};

class Metal : public Material {
 public:
  using Material::Material;
  HOST_DEVICE Bounce scatter(Vec3 incoming, const Hit& hit,
                             Sampler& sampler) const override;
};

class Glass : public Material {
 public:
  using Material::Material;
  HOST_DEVICE Bounce scatter(Vec3 incoming, const Hit& hit,
                             Sampler& sampler) const override;
};

class Lamp : public Material {
 public:
  using Material::Material;
  HOST_DEVICE Bounce scatter(Vec3 incoming, const Hit& hit,
                             Sampler& sampler) const override;
};

// Room for a material of any kind.
struct MaterialSlot {
  alignas(Material) std::byte bytes[sizeof(Material)];
};

HOST_DEVICE const Material* make_material(const Finish& finish,
                                          MaterialSlot& slot);

}  // namespace tracer
