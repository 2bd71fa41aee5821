// Builds the tree as in Karras, "Maximizing Parallelism in the Construction of
// BVHs, Octrees, and k-d Trees" (2012). The objects are sorted along a curve
// that keeps neighbours together. Each node then covers a run of that order,
// which it can work out without waiting for any other node.
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include <cstdint>

#include "bvh/bvh.h"

namespace tracer {
namespace {

// An object's place on the curve, and below that its number. No two are equal.
using Key = uint64_t;

struct BoxOfObject {
  Objects objects;

  HOST_DEVICE Box operator()(int number) const {
    return objects.visit(
        number, [](const auto& object) { return object.shape.bounds(); });
  }
};

// The curve is Morton's: it interleaves the bits of the three coordinates.
struct KeyOfObject {
  const Box* boxes;
  Box scene;

  HOST_DEVICE Key operator()(int number) const {
    const float cell = greatest(scene.high - scene.low) / 1023;
    const Vec3 cells = (boxes[number].centre() - scene.low) / cell;
    const uint32_t x = cells.x, y = cells.y, z = cells.z;
    Key place = 0;
    for (int bit = 9; bit >= 0; --bit) {
      place = place << 3 | (x >> bit & 1) << 2 | (z >> bit & 1) << 1 |
              (y >> bit & 1);
    }
    return place << 32 | number;
  }
};

// For n objects there are n - 1 branches, and the n leaves come after them.
struct NodeOfNumber {
  const Box* boxes;
  const Key* keys;  // Sorted.
  int count;

  HOST_DEVICE Node operator()(int number) const {
    return number < count - 1 ? branch(number) : leaf(number - (count - 1));
  }

  HOST_DEVICE Node leaf(int place) const {
    const int object = static_cast<uint32_t>(keys[place]);
    return {boxes[object], Node::kNone, object};
  }

  // Branch i has one end of its run at key i. The run goes towards the more
  // similar neighbour, for as long as the keys are more similar than the other.
  HOST_DEVICE Node branch(int i) const {
    const int step = unlikeness(i, i + 1) < unlikeness(i, i - 1) ? 1 : -1;
    int end = i;
    while (unlikeness(i, end + step) < unlikeness(i, i - step)) end += step;
    const int first = step > 0 ? i : end;
    const int last = step > 0 ? end : i;

    // Its children part where two neighbours differ most.
    Box box = leaf(last).box;
    int split = first;
    for (int place = first; place < last; ++place) {
      box = box.joined_with(leaf(place).box);
      if (unlikeness(place, place + 1) > unlikeness(split, split + 1)) {
        split = place;
      }
    }
    const int leaves = count - 1;
    return {box, split == first ? leaves + first : split,
            split + 1 == last ? leaves + last : split + 1};
  }

  // The higher the first bit in which two keys differ, the greater this is.
  HOST_DEVICE Key unlikeness(int place, int other) const {
    return other >= 0 && other < count ? keys[place] ^ keys[other] : ~Key{0};
  }
};

// With a comparison of our own, Thrust uses its merge sort. That compiles in
// far less time than the radix sort that it has for plain numbers.
struct Precedes {
  HOST_DEVICE bool operator()(Key a, Key b) const { return a < b; }
};

// `policy` tells Thrust which processor to use.
template <typename Policy>
Buffer<Node> build(Policy policy, Processor where, const Objects& objects) {
  const int count = objects.count();
  const Buffer<Box> boxes(where, count);
  thrust::tabulate(policy, boxes.data(), boxes.data() + count,
                   BoxOfObject{objects});
  Box scene;
  for (const Box& box : boxes.to_vector()) scene = scene.joined_with(box);

  const Buffer<Key> keys(where, count);
  thrust::tabulate(policy, keys.data(), keys.data() + count,
                   KeyOfObject{boxes.data(), scene});
  thrust::sort(policy, keys.data(), keys.data() + count, Precedes{});

  Buffer<Node> nodes(where, 2 * count - 1);
  thrust::tabulate(policy, nodes.data(), nodes.data() + nodes.size(),
                   NodeOfNumber{boxes.data(), keys.data(), count});
  return nodes;
}

}  // namespace

Buffer<Node> build_hierarchy(Processor where, const Objects& objects) {
  if (where == Processor::kHost) return build(thrust::host, where, objects);
  Buffer<Node> nodes = build(thrust::device, where, objects);
  check_launch("build the hierarchy");
  return nodes;
}

}  // namespace tracer
