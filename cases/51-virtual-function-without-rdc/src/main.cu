#include "lab.h"
#include "shape.h"

// Replaces each size with the area of a tile. Squares and triangles alternate.
__global__ void measure(int* tiles) {
  const int size = tiles[threadIdx.x];
  const Square square(size);
  const Triangle triangle(size, size);
  const Shape* shapes[] = {&square, &triangle};
  tiles[threadIdx.x] = shapes[threadIdx.x % 2]->area();
}

int main() {
  lab::require_gpu();
  const std::vector<int> sizes = {3, 4, 5, 10};
  lab::DeviceArray<int> tiles(sizes);
  measure<<<1, sizes.size()>>>(tiles.data());
  CUDA_CHECK_LAUNCH();

  std::vector<int> reference;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const int square = sizes[i] * sizes[i];
    reference.push_back(i % 2 == 0 ? square : square / 2);
  }
  return lab::compare("areas", tiles.to_host(), reference);
}
