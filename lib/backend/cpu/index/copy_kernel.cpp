#include "backend/cpu/index/copy_kernel.h"

#include <vector>

#include "base/heap.h"
#include "kernels/cpu/move.h"
#include "plan/geometry.h"

namespace tenon::cpu {
namespace {

class CopyKernel final : public CpuKernel {
 public:
  explicit CopyKernel(const Group& group) {
    for (const auto& [to, from] : transfers_of(group)) copies_.emplace_back(to, from);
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

std::unique_ptr<CpuKernel> build_transfers(const Group& group, Simd /*simd*/) {
  return std::make_unique<CopyKernel>(group);
}

}  // namespace tenon::cpu
