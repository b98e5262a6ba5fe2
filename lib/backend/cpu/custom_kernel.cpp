#include "backend/cpu/custom_kernel.h"

#include "base/heap.h"
#include "plan/custom_group.h"

namespace tenon::cpu {
namespace {

class CustomKernel final : public CpuKernel {
 public:
  explicit CustomKernel(Group group) : group_(std::move(group)) {}

  size_t retained_bytes() const override {
    return heap_block(sizeof(*this)) + custom_heap_bytes(group_);
  }

  void launch(const Launch& launch) const override {
    compute_custom(group_, [&](const Operand& operand) { return launch.address(operand); });
  }

 private:
  Group group_;
};

}  // namespace

std::unique_ptr<CpuKernel> build_custom(const Group& group, Simd /*simd*/) {
  return std::make_unique<CustomKernel>(group);
}

}  // namespace tenon::cpu
