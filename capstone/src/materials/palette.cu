#include "materials/palette.h"

namespace tracer {

__global__ void make_materials(Span<Finish> finishes, MaterialSlot* slots,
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
