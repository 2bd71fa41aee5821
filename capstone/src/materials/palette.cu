#include "materials/palette.h"

#include <new>

namespace tracer {

template <typename Kind>
HOST_DEVICE const Material* make(const Finish& finish, Palette::Slot& slot) {
  static_assert(sizeof(Kind) <= sizeof slot);
  return new (slot.bytes) Kind(finish);
}

HOST_DEVICE const Material* make_material(const Finish& finish,
                                          Palette::Slot& slot) {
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

__global__ void make_materials(Span<Finish> finishes, Palette::Slot* slots,
                               const Material** materials) {
  const unsigned i = thread_number();
  if (i < finishes.size) materials[i] = make_material(finishes[i], slots[i]);
}

Palette::Palette(Processor where, const std::vector<Finish>& finishes)
    : slots_(where, finishes.size()), materials_(where, finishes.size()) {
  if (where == Processor::kGpu) {
    const Buffer<Finish> on_gpu(where, finishes);
    make_materials<<<blocks_for(finishes.size()), kBlockSize>>>(
        on_gpu.span(), slots_.data(), materials_.data());
    check_launch("make the materials");
    return;
  }
  for (size_t i = 0; i < finishes.size(); ++i) {
    materials_.data()[i] = make_material(finishes[i], slots_.data()[i]);
  }
}

}  // namespace tracer
