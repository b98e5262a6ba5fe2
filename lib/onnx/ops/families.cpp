#include "onnx/ops/families.h"

#include <algorithm>

#include "ops/assemble.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/shape.h"

namespace tenon::onnx {

const Operator* find_operator(std::string_view name) {
  for (Family family :
       {activations_family(),    arithmetic_family(), assembly_family(),     attention_family(),
        constants_family(),      control_family(),    convolutions_family(), indexing_family(),
        integer_layers_family(), losses_family(),     n_grams_family(),      norms_family(),
        pooling_family(),        products_family(),   quantize_family(),     random_family(),
        recurrent_family(),      reductions_family(), resize_family(),       sampling_family(),
        sequences_family(),      signal_family(),     views_family()}) {
    auto found = std::ranges::find(family, name, &Operator::name);
    if (found != family.end()) return &*found;
  }
  return nullptr;
}

Tensor widened(const Tensor& x) { return ops::cast(x, compute_type(x.dtype())); }

Axes listed_axes(const OnnxNode& node) {
  Axes axes;
  for (int64_t given : OnnxNode::fixed(node.list("axes", 1))) {
    int64_t axis = normalize_axis(given, node.input(0).rank());
    if (std::ranges::count(axes, axis) == 0) axes.push_back(axis);
  }
  return axes;
}

Tensor on_axis(const Tensor& vector, int64_t axis, size_t rank) {
  Shape shape(rank, 1);
  shape[normalize_axis(axis, rank)] = element_count(vector.shape());
  return ops::reshape(vector, shape);
}

Tensor pad_axis(const Tensor& x, int64_t axis, int64_t low, int64_t high, const Tensor& value) {
  Ints before(x.rank(), 0);
  Ints after(x.rank(), 0);
  before[normalize_axis(axis, x.rank())] = low;
  after[normalize_axis(axis, x.rank())] = high;
  return ops::pad(x, value, before, after);
}

Tensor from_either_end(const Tensor& indices, const Tensor& size) {
  Tensor wide = ops::as_indices(indices);
  Tensor counted = wide + size;
  return ops::where(ops::logical_and(ops::lt(wide, 0), ops::ge(counted, 0)), counted, wide);
}

}  // namespace tenon::onnx
