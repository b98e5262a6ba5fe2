#include "autodiff/rules.h"
#include "graph/custom.h"
#include "ops/create.h"

namespace tenon {

Tensors custom_rule(const Reverse& reverse) {
  auto call = std::make_shared<CustomCall>(Role::kReverse);
  call->inputs = reverse.inputs.subspan(1);
  call->needed.assign(reverse.needed.begin() + 1, reverse.needed.end());
  call->gradients.resize(call->inputs.size());
  for (uint32_t index = 0; index < reverse.upstreams.size(); ++index) {
    Tensor output = reverse.output(index);
    const Tensor& upstream = reverse.upstream(index);
    call->upstreams.push_back(upstream ? upstream : ops::zeros(output.shape(), output.dtype()));
    call->outputs.push_back(std::move(output));
  }
  CustomFamily::of(reverse.input(0)).invoke(call, reverse.node.attributes);
  Tensors gradients = {Tensor()};
  gradients.append(call->gradients);
  return gradients;
}

}  // namespace tenon
