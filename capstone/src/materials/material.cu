#include "materials/material.h"

#include <new>

namespace tracer {
namespace {

// How much slower light is in glass, or in a clear coat, than in air.
constexpr float kRefractiveIndex = 1.5f;

// The share of light that glass reflects: 4% head on, and all at a grazing
// angle. This is Schlick's approximation.
HOST_DEVICE float reflectance(float cosine) {
  const float slant = 1 - cosine;
  return 0.04f + 0.96f * slant * slant * slant * slant * slant;
}

HOST_DEVICE Vec3 reflect(Vec3 incoming, Vec3 normal) {
  return incoming - 2 * dot(incoming, normal) * normal;
}

// A reflection that is knocked aside, but never into the surface.
HOST_DEVICE Vec3 reflect_roughly(Vec3 incoming, Vec3 normal, float roughness,
                                 Sampler& sampler) {
  const Vec3 outgoing =
      unit(reflect(incoming, normal) + roughness * sampler.on_sphere());
  return dot(outgoing, normal) > 0 ? outgoing : reflect(outgoing, normal);
}

// Light either glances off the coat, or reaches the paint and leaves in any
// direction. Adding a point on a sphere to the normal gives Lambert's law.
HOST_DEVICE Bounce scatter_from_coat(Colour paint, float roughness,
                                     Vec3 incoming, Vec3 normal,
                                     Sampler& sampler) {
  if (sampler.next() < reflectance(-dot(incoming, normal))) {
    const Vec3 outgoing = reflect_roughly(incoming, normal, roughness, sampler);
    return {outgoing, {1, 1, 1}, {}};
  }
  return {unit(normal + 0.999f * sampler.on_sphere()), paint, {}};
}

template <typename Kind>
HOST_DEVICE const Material* make(const Finish& finish, MaterialSlot& slot) {
  static_assert(sizeof(Kind) <= sizeof slot);
  return new (slot.bytes) Kind(finish);
}

}  // namespace

// On the device, the tables of virtual functions go into the file that makes
// the objects. That has to be this one, which also has the functions: if they
// are apart, nvlink may drop code that only the virtual functions call.
HOST_DEVICE const Material* make_material(const Finish& finish,
                                          MaterialSlot& slot) {
  switch (finish.kind) {
    case Finish::kLacquer:
      return make<Lacquer>(finish, slot);
    case Finish::kTiles:
      return make<Tiles>(finish, slot);
    case Finish::kMetal:
      return make<Metal>(finish, slot);
    case Finish::kGlass:
      return make<Glass>(finish, slot);
    case Finish::kLamp:
      return make<Lamp>(finish, slot);
  }
  return nullptr;
}

HOST_DEVICE Bounce Lacquer::scatter(Vec3 incoming, const Hit& hit,
                                    Sampler& sampler) const {
  return scatter_from_coat(colour_, roughness_, incoming, hit.normal, sampler);
}

HOST_DEVICE Bounce Tiles::scatter(Vec3 incoming, const Hit& hit,
                                  Sampler& sampler) const {
  const int square = floorf(hit.point.x) + floorf(hit.point.z);
  const Colour paint = square % 2 == 0 ? colour_ : 0.45f * colour_;
  return scatter_from_coat(paint, roughness_, incoming, hit.normal, sampler);
}

HOST_DEVICE Bounce Metal::scatter(Vec3 incoming, const Hit& hit,
                                  Sampler& sampler) const {
  const Vec3 outgoing =
      reflect_roughly(incoming, hit.normal, roughness_, sampler);
  return {outgoing, colour_, {}};
}

// By Snell's law, crossing the surface scales the part of the direction that
// runs along it. If that part would be longer than 1, no light gets through.
HOST_DEVICE Bounce Glass::scatter(Vec3 incoming, const Hit& hit,
                                  Sampler& sampler) const {
  const float cosine = -dot(incoming, hit.normal);
  const float scale =
      hit.from_outside ? 1 / kRefractiveIndex : kRefractiveIndex;
  const Vec3 along = scale * (incoming + cosine * hit.normal);
  const float across_squared = 1 - dot(along, along);
  if (across_squared < 0 || sampler.next() < reflectance(cosine)) {
    return {reflect(incoming, hit.normal), {1, 1, 1}, {}};
  }
  return {along - sqrtf(across_squared) * hit.normal, colour_, {}};
}

// It is brightest where it faces the viewer, as a frosted bulb is.
HOST_DEVICE Bounce Lamp::scatter(Vec3 incoming, const Hit& hit,
                                 Sampler&) const {
  const float facing = -dot(incoming, hit.normal);
  return {hit.normal, {}, (0.2f + facing * facing) * colour_};
}

}  // namespace tracer
