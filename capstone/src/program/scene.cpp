#include "program/scene.h"

#include <algorithm>
#include <iterator>

#include "sampling/sampler.h"

namespace tracer {
namespace {

constexpr Vec3 kUp = {0, 1, 0};

// A link is a wire bent into two half circles, with straight sides between.
constexpr float kWireRadius = 0.2f;
constexpr float kBendRadius = 0.48f;
constexpr float kHalfSide = 0.42f;
// From its middle to where it touches the next link.
constexpr float kReach = kHalfSide + kBendRadius - kWireRadius - 0.01f;

constexpr Finish kLinkFinishes[] = {
    {Finish::kMetal, {0.95f, 0.56f, 0.40f}, 0.14f},
    {Finish::kLacquer, {0.22f, 0.55f, 0.02f}},
    {Finish::kMetal, {1.00f, 0.76f, 0.30f}, 0.06f},
    {Finish::kGlass, {0.80f, 0.95f, 0.98f}},
    {Finish::kLacquer, {0.70f, 0.03f, 0.03f}},
    {Finish::kMetal, {0.88f, 0.90f, 0.94f}, 0.03f},
};

constexpr Finish kMarbleFinishes[] = {
    {Finish::kLacquer, {0.80f, 0.78f, 0.72f}},
    {Finish::kLacquer, {0.03f, 0.16f, 0.55f}},
    {Finish::kLacquer, {0.85f, 0.33f, 0.03f}},
    {Finish::kLacquer, {0.02f, 0.36f, 0.36f}},
    {Finish::kMetal, {0.85f, 0.85f, 0.88f}, 0.02f},
    {Finish::kMetal, {0.95f, 0.72f, 0.35f}, 0.25f},
    {Finish::kGlass, {1.00f, 1.00f, 1.00f}},
    {Finish::kGlass, {0.60f, 0.82f, 1.00f}},
    {Finish::kLamp, {9.0f, 4.2f, 1.3f}},
};

int add_finish(Scene& scene, const Finish& finish) {
  scene.finishes.push_back(finish);
  return scene.finishes.size() - 1;
}

struct Vertex {
  Vec3 point, normal;
};

void add_quadrilateral(Scene& scene, Vertex a, Vertex b, Vertex c, Vertex d,
                       int material) {
  for (const Vertex& side : {b, d}) {
    const Triangle half = {{a.point, side.point, c.point},
                           {a.normal, side.normal, c.normal}};
    scene.triangles.push_back({half, material});
  }
}

void add_floor(Scene& scene) {
  const auto corner = [](float x, float z) { return Vertex{{x, 0, z}, kUp}; };
  const Finish tiles = {Finish::kTiles, {0.055f, 0.06f, 0.08f}, 0.04f};
  add_quadrilateral(scene, corner(-30, -40), corner(30, -40), corner(30, 20),
                    corner(-30, 20), add_finish(scene, tiles));
}

// The link lies in the plane of the two unit vectors `along` and `across`.
void add_link(Scene& scene, Vec3 middle, Vec3 along, Vec3 across,
              int material) {
  constexpr int kRingsPerBend = 25;
  constexpr int kPointsPerRing = 24;
  const auto vertex = [&](int ring, int point) {
    const float end = ring / kRingsPerBend % 2 == 0 ? 1 : -1;
    const float bend = kPi * (ring % kRingsPerBend) / (kRingsPerBend - 1);
    const float turn = 2 * kPi * (point % kPointsPerRing) / kPointsPerRing;
    const Vec3 outwards = end * (sinf(bend) * along + cosf(bend) * across);
    const Vec3 core = middle + end * kHalfSide * along + kBendRadius * outwards;
    const Vec3 normal =
        cosf(turn) * outwards + sinf(turn) * cross(along, across);
    return Vertex{core + kWireRadius * normal, normal};
  };
  for (int ring = 0; ring < 2 * kRingsPerBend; ++ring) {
    for (int point = 0; point < kPointsPerRing; ++point) {
      add_quadrilateral(scene, vertex(ring, point), vertex(ring + 1, point),
                        vertex(ring + 1, point + 1), vertex(ring, point + 1),
                        material);
    }
  }
}

// The links lean left and right by turns, as those of a slack chain do.
// Returns the room that each takes up.
std::vector<Sphere> add_chain(Scene& scene) {
  std::vector<Sphere> taken;
  Vec3 joint = {-3.7f, kBendRadius * sqrtf(0.5f) + kWireRadius, -1.9f};
  float heading = 0.95f;
  float lean = 1;
  for (const Finish& finish : kLinkFinishes) {
    const Vec3 along = {cosf(heading), 0, sinf(heading)};
    const Vec3 across = unit(kUp + lean * cross(along, kUp));
    const Vec3 middle = joint + kReach * along;
    add_link(scene, middle, along, across, add_finish(scene, finish));
    taken.push_back({middle, kHalfSide + kBendRadius + kWireRadius});
    joint = middle + kReach * along;
    heading -= 0.27f;
    lean = -lean;
  }
  return taken;
}

// A marble is dropped wherever it would touch nothing else.
void add_marbles(Scene& scene, std::vector<Sphere> taken, uint32_t seed) {
  const auto between = [&](float low, float high) {
    seed = scramble(seed + 1);
    return low + (high - low) * (seed >> 8) * 0x1p-24f;
  };
  const int first_material = scene.finishes.size();
  for (const Finish& finish : kMarbleFinishes) add_finish(scene, finish);

  for (int i = 0; i < 420; ++i) {
    const float x = between(-13, 13);
    const float z = between(-16, 5);
    // Those in front are small, and do not hide the chain.
    const float radius = between(0.1f, z > -2 ? 0.22f : 0.42f);
    const Sphere marble = {{x, radius, z}, radius};
    const auto touches = [&](const Sphere& other) {
      return length(other.centre - marble.centre) < other.radius + radius;
    };
    if (std::any_of(taken.begin(), taken.end(), touches)) continue;
    taken.push_back(marble);
    const int kind = i % std::size(kMarbleFinishes);
    scene.spheres.push_back({marble, first_material + kind});
  }
}

}  // namespace

Scene make_scene(int number) {
  const Camera camera({-0.8f, 3.9f, 10.0f}, {0.1f, 0.45f, 0.0f}, 9.0f, 0.17f);
  Scene scene = {camera, {}, {}, {}};
  add_floor(scene);
  add_marbles(scene, add_chain(scene), number);
  return scene;
}

}  // namespace tracer
