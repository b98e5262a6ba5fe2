#include "backend/cpu/custom_kernel.h"

#include "graph/custom.h"

namespace tenon::cpu {
namespace {

class CustomKernel final : public CpuKernel {
 public:
  explicit CustomKernel(Group group) : group_(std::move(group)) {}

  size_t retained_bytes() const override {
    return heap_block(sizeof(*this)) + heap_bytes(group_.inputs) + heap_bytes(group_.results) +
           heap_block(group_.attributes.heap_bytes());
  }

  void launch(const Launch& launch) const override {
    auto call = std::make_shared<CustomCall>(Role::kKernel);
    for (const Operand& input : std::span(group_.inputs).subspan(1)) {
      call->inputs.push_back(placeholder({input.dtype, input.shape}));
      call->input_data.push_back(launch.address(input));
    }
    for (const Operand& result : group_.results) {
      call->outputs.push_back(placeholder({result.dtype, result.shape}));
      call->output_data.push_back(launch.address(result));
    }
    CustomFamily::of(launch.address(group_.inputs[0])).compute(call, group_.attributes);

    // Other kernels count on a bool being 0 or 1.
    for (const Operand& result : group_.results) {
      if (result.dtype != DType::kBool) continue;
      for (std::byte& element : std::span(launch.address(result), element_count(result.shape))) {
        element = std::min(element, std::byte{1});
      }
    }
  }

 private:
  Group group_;
};

}  // namespace

std::unique_ptr<CpuKernel> build_custom(const Group& group, Simd /*simd*/) {
  return std::make_unique<CustomKernel>(group);
}

}  // namespace tenon::cpu
