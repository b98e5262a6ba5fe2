// Reductions, running totals and sorting.
#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/assemble.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

using Reduction = Tensor (*)(const Tensor&, const Axes&, bool);

// The result has x's type. No axes mean all of them, unless the node says none.
template <Reduction Op>
Results reduction(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  Axes axes = listed_axes(node);
  if (axes.empty() && !node.flag("noop_with_empty_axes")) axes = ops::all_axes(x);
  Tensor wide = is_half(x.dtype()) ? ops::cast(x, DType::kF32) : x;
  return ops::cast(Op(wide, axes, node.flag("keepdims", true)), x.dtype());
}

Tensor as_float(const Tensor& x) { return is_float(x.dtype()) ? x : ops::cast(x, DType::kF64); }

// Of no elements, these two give the far end of the type's range.
Tensor largest(const Tensor& x, const Axes& axes, bool keepdims) {
  if (x.dtype() == DType::kBool) return ops::any(x, axes, keepdims);
  return ops::reduce(x, Combiner::kMax, axes, keepdims);
}

Tensor smallest(const Tensor& x, const Axes& axes, bool keepdims) {
  if (x.dtype() == DType::kBool) return ops::all(x, axes, keepdims);
  return ops::reduce(x, Combiner::kMin, axes, keepdims);
}

Tensor average(const Tensor& x, const Axes& axes, bool keepdims) {
  return ops::mean(as_float(x), axes, keepdims);
}

Tensor sum_of_sizes(const Tensor& x, const Axes& axes, bool keepdims) {
  return ops::sum(ops::abs(x), axes, keepdims);
}

Tensor sum_of_squares(const Tensor& x, const Axes& axes, bool keepdims) {
  return ops::sum(x * x, axes, keepdims);
}

Tensor length(const Tensor& x, const Axes& axes, bool keepdims) {
  return ops::sqrt(sum_of_squares(as_float(x), axes, keepdims));
}

Tensor log_of_sum(const Tensor& x, const Axes& axes, bool keepdims) {
  return ops::log(ops::sum(as_float(x), axes, keepdims));
}

Tensor log_of_exponentials(const Tensor& x, const Axes& axes, bool keepdims) {
  return ops::logsumexp(as_float(x), axes, keepdims);
}

template <Tensor (*Op)(const Tensor&, int64_t, bool)>
Results position_of(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  int64_t axis = node.integer("axis", 0);
  bool keepdims = node.flag("keepdims", true);
  if (!node.flag("select_last_index")) return Op(x, axis, keepdims);
  return ops::shape_of(x, axis) - 1 - Op(ops::reverse(x, {axis}), axis, keepdims);
}

template <Tensor (*Op)(const Tensor&, int64_t), int kIdentity>
Results cumulative(const OnnxNode& node) {
  Tensor x = node.input(0);
  int64_t axis = normalize_axis(node.number(1), x.rank());
  Axes reversed = node.flag("reverse") ? Axes{axis} : Axes{};
  x = ops::reverse(x, reversed);
  if (node.flag("exclusive")) x = pad_axis(x, axis, 1, -1, kIdentity);
  return ops::reverse(ops::cast(Op(x, axis), x.dtype()), reversed);
}

Results top_k(const OnnxNode& node) {
  int64_t k = node.opset() < 10 ? node.integer("k") : node.dim(1);
  return ops::top_k(node.input(0), k, node.integer("axis", -1), node.flag("largest", true));
}

constexpr Operator kReductions[] = {
    {"ArgMax", position_of<ops::argmax>},
    {"ArgMin", position_of<ops::argmin>},
    {"CumProd", cumulative<ops::cumprod, 1>},
    {"CumSum", cumulative<ops::cumsum, 0>},
    {"ReduceL1", reduction<sum_of_sizes>},
    {"ReduceL2", reduction<length>},
    {"ReduceLogSum", reduction<log_of_sum>},
    {"ReduceLogSumExp", reduction<log_of_exponentials>},
    {"ReduceMax", reduction<largest>},
    {"ReduceMean", reduction<average>},
    {"ReduceMin", reduction<smallest>},
    {"ReduceProd", reduction<ops::prod>},
    {"ReduceSum", reduction<ops::sum>},
    {"ReduceSumSquare", reduction<sum_of_squares>},
    {"TopK", top_k},
};

}  // namespace

Family reductions_family() { return kReductions; }

}  // namespace tenon::onnx
