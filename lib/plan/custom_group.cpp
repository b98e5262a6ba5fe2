#include "plan/custom_group.h"

#include "graph/custom.h"

namespace tenon {

void compute_custom(const Group& group, const std::function<std::byte*(const Operand&)>& locate) {
  CustomFamily& family = CustomFamily::of(locate(group.inputs[0]));
  auto call = std::make_shared<CustomCall>(Role::kKernel);
  for (const Operand& input : std::span(group.inputs).subspan(1)) {
    call->inputs.push_back(placeholder({input.dtype, input.shape}));
    call->input_data.push_back(locate(input));
  }
  std::vector<std::span<std::byte>> bools;
  for (const Operand& result : group.results) {
    call->outputs.push_back(placeholder({result.dtype, result.shape}));
    call->output_data.push_back(locate(result));
    if (result.dtype != DType::kBool) continue;
    bools.emplace_back(call->output_data.back(), element_count(result.shape));
  }
  family.compute(call, group.attributes);

  // Other kernels count on a bool being 0 or 1.
  for (std::span<std::byte> elements : bools) {
    for (std::byte& element : elements) element = std::min(element, std::byte{1});
  }
}

}  // namespace tenon
