// The derivative of kAttention: a second primitive, which works the weights out again.
#include "autodiff/rules.h"
#include "graph/attention.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon {

Tensors attention_rule(const Reverse& reverse) {
  using namespace ops;
  // A mask's gradient is that of the scores, which the primitive never holds.
  if (reverse.node.get<attr::Attention>().has_mask &&
      reverse.needs(AttentionInputs<Tensor>::kMask)) {
    return decomposed_rule(reverse);
  }
  Tensor result = reverse.output(0);
  Tensor totals = reverse.output(2);
  Tensor upstream = reverse.upstream(0) ? reverse.upstream(0) : zeros_like(result);
  // The softmax's rule takes the weighted mean of the weights' gradients from each. It equals this,
  // which needs no weights.
  Tensor taken = transpose(sum(upstream * result, {-1}));
  // The totals get a gradient when this rule's results are differentiated.
  if (const Tensor& g = reverse.upstream(2)) taken = taken - g * totals;

  Tensors inputs(reverse.inputs);
  inputs.append(Tensors{reverse.output(1), totals, upstream, taken});
  Tensors gradients =
      record_outputs(Primitive::kAttentionGradient, std::move(inputs), reverse.node.attributes);
  for (Tensor& gradient : gradients) gradient = transpose(gradient, 1, 2);
  return gradients;
}

}  // namespace tenon
