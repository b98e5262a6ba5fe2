// The rules of scans and sorts. None divides, so they are right at zeros, to any order.
#include "autodiff/rules.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/scan.h"
#include "ops/shape.h"

namespace tenon {
namespace {

// The gradient of each running total, given that total i is multiplied by factors[i + 1] on its way
// into the next.
Tensor carry_back(const Tensor& upstream, const Tensor& factors, int64_t axis) {
  Tensor shifted = ops::previous(ops::reverse(ops::conj(factors), {axis}), axis, 0);
  return ops::reverse(ops::linear_recurrence(ops::reverse(upstream, {axis}), shifted, axis),
                      {axis});
}

}  // namespace

Tensors sort_rule(const Reverse& reverse) {
  if (!reverse.upstream()) return {};
  // No index repeats, so adding is setting, with a cheaper gradient of its own.
  return {ops::put_along_axis(ops::zeros_like(reverse.input(0)), reverse.output(1),
                              reverse.upstream(), reverse.node.get<attr::Sort>().axis,
                              ScatterMode::kAdd)};
}

Tensors scan_rule(const Reverse& reverse) {
  auto [combiner, axis] = reverse.node.get<attr::Scan>();
  const Tensor& upstream = reverse.upstream();
  if (combiner == Combiner::kMax) {
    const Tensor& x = reverse.input(0);
    return {ops::put_along_axis(ops::zeros_like(x),
                                ops::places_of_maxima(x, reverse.output(), axis), upstream, axis,
                                ScatterMode::kAdd)};
  }
  if (combiner == Combiner::kProd) {
    Tensor carried = carry_back(upstream, reverse.input(0), axis);
    return {carried * ops::conj(ops::previous(reverse.output(), axis, 1))};
  }
  if (reverse.inputs.size() == 1) {
    return {ops::reverse(ops::cumsum(ops::reverse(upstream, {axis}), axis), {axis})};
  }
  Tensor carried = carry_back(upstream, reverse.input(1), axis);
  return {carried, carried * ops::conj(ops::previous(reverse.output(), axis, 0))};
}

}  // namespace tenon
