#include "autodiff/rules.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon {

// The scale and the mean get gradients of their own when this rule's results are differentiated.
Tensors norm_rule(const Reverse& reverse) {
  using namespace ops;
  auto [has_weight, has_bias] = reverse.node.get<attr::Affine>();
  bool is_centered = reverse.node.output_count() == 3;  // The last is the mean.
  const Tensor& x = reverse.input(0);
  Tensor scale = reverse.output(1);
  Tensor standard = (is_centered ? x - reverse.output(2) : x) * scale;
  Tensor length = dim_value(x.shape().back());

  Tensors gradients(2);
  auto add_to_x = [&](const Tensor& part) {
    gradients[0] = gradients[0] ? gradients[0] + part : part;
  };
  if (const Tensor& g = reverse.upstream(0)) {
    Tensor weighted = has_weight ? g * reverse.input(2) : g;
    Tensor centered = is_centered ? weighted - mean(weighted, {-1}, kKeepDims) : weighted;
    add_to_x((centered - standard * mean(weighted * standard, {-1}, kKeepDims)) * scale);
    if (has_weight) gradients.push_back(g * standard);
    if (has_bias) gradients.push_back(g);
  }
  if (const Tensor& g = reverse.upstream(1)) add_to_x(standard * (-g * scale * scale / length));
  if (is_centered && reverse.upstream(2)) {
    add_to_x(broadcast_to(reverse.upstream(2) / length, x.shape()));
  }
  return gradients;
}

}  // namespace tenon
