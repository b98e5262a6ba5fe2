#include "backend/cpu/copy_kernel.h"

#include <vector>

#include "base/heap.h"
#include "kernels/cpu/move.h"

namespace tenon::cpu {
namespace {

class CopyKernel final : public CpuKernel {
 public:
  void add(const Operand& to, const Operand& from) {
    if (element_count(to.shape) != 0) copies_.emplace_back(to, from);
  }

  void fill(const Operand& to, Operand value) {
    value.strides = Strides(to.shape.size(), 0);
    add(to, value);
  }

  void launch(const Launch& launch) const override {
    for (const Copy& copy : copies_) copy.run(launch);
  }

  size_t retained_bytes() const override {
    size_t bytes = heap_block(sizeof(*this)) + heap_bytes(copies_);
    for (const Copy& copy : copies_) bytes += heap_block(copy.heap_bytes());
    return bytes;
  }

 private:
  std::vector<Copy> copies_;
};

Operand narrow(Operand operand, size_t axis, int64_t start, int64_t length) {
  operand.offset += start * operand.strides[axis] * size_of(operand.dtype);
  operand.shape[axis] = length;
  return operand;
}

}  // namespace

Copy::Copy(const Operand& to, const Operand& from)
    : to_(to), from_(from), element_bytes_(size_of(to.dtype)) {
  for (size_t axis = 0; axis < to.shape.size(); ++axis) {
    nest_.add({to.shape[axis], {to.strides[axis], from.strides[axis]}});
  }
}

void Copy::run(const Launch& launch) const {
  Move move{to_.in(launch), from_.in(launch)};
  if (move.to == move.from) return;
  Mover mover = gatherer(element_bytes_);
  for_each_range(launch, nest_.count(), element_bytes_,
                 [&](int64_t begin, int64_t end) { mover(nest_, begin, end, move); });
}

std::unique_ptr<CpuKernel> build_concatenate(const Group& group, Simd /*simd*/) {
  auto kernel = std::make_unique<CopyKernel>();
  int64_t axis = unpack<attr::Along>(group.attributes).axis;
  int64_t start = 0;
  for (const Operand& part : group.inputs) {
    kernel->add(narrow(group.results[0], axis, start, part.shape[axis]), part);
    start += part.shape[axis];
  }
  return kernel;
}

// Peels off the borders axis by axis, so that only interior padding writes an element twice.
std::unique_ptr<CpuKernel> build_pad(const Group& group, Simd /*simd*/) {
  auto kernel = std::make_unique<CopyKernel>();
  auto widths = unpack<attr::Pad>(group.attributes);
  const Operand& x = group.inputs[0];
  const Operand& value = group.inputs[1];
  Operand core = group.results[0];
  for (size_t axis = 0; axis < x.shape.size(); ++axis) {
    int64_t end = core.shape[axis] - widths.high[axis];
    kernel->fill(narrow(core, axis, 0, widths.low[axis]), value);
    kernel->fill(narrow(core, axis, end, widths.high[axis]), value);
    core = narrow(core, axis, widths.low[axis], end - widths.low[axis]);
  }
  if (core.shape != x.shape) kernel->fill(core, value);
  for (size_t axis = 0; axis < x.shape.size(); ++axis) {
    if (x.shape[axis] > 1) core.strides[axis] *= widths.interior[axis] + 1;
  }
  core.shape = x.shape;
  kernel->add(core, x);
  return kernel;
}

}  // namespace tenon::cpu
