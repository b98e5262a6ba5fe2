// The rules of the primitives that move data.
#include "autodiff/rules.h"
#include "ops/assemble.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/index.h"
#include "ops/shape.h"

namespace tenon {
namespace {

// A node's gather and scatter, at its own indices.
struct Windows {
  Tensor gather(const Tensor& x) const { return ops::gather_windows(x, indices, layout, label); }
  Tensor scatter(const Tensor& x, const Tensor& updates, Combiner combiner) const {
    return ops::scatter_windows(x, indices, updates, layout, combiner, label);
  }

  const Tensor& indices;
  attr::Gather layout;
  IndexLabel label;
};

// Of several updates to one element, only the last counts. Scattering their serial numbers shows
// which that is.
Tensors replace_rule(const Reverse& reverse, const Windows& windows) {
  const Tensor& upstream = reverse.upstream();
  const Tensor& updates = reverse.input(2);
  Tensors gradients = {windows.scatter(upstream, ops::zeros_like(updates), Combiner::kReplace), {}};
  if (reverse.needs(2)) {
    Tensor serial = ops::reshape(ops::iota({element_count(updates.shape())}, 0), updates.shape());
    Tensor blank = ops::zeros(upstream.shape(), DType::kI64);
    Tensor survivor = windows.gather(windows.scatter(blank, serial, Combiner::kReplace));
    gradients.push_back(ops::where(ops::eq(survivor, serial), windows.gather(upstream), 0));
  }
  return gradients;
}

// The candidates that tie for an extreme share its gradient evenly.
Tensors extreme_rule(const Reverse& reverse, const Windows& windows) {
  auto wins = [](const Tensor& candidate, const Tensor& extreme) {
    return ops::logical_or(ops::eq(candidate, extreme), ops::isnan(candidate));
  };
  DType dtype = reverse.upstream().dtype();
  Tensor x_wins = wins(reverse.input(0), reverse.output());
  Tensor update_wins = wins(reverse.input(2), windows.gather(reverse.output()));
  Tensor ties =
      windows.scatter(ops::cast(x_wins, dtype), ops::cast(update_wins, dtype), Combiner::kSum);
  Tensor share = reverse.upstream() / ties;
  return {ops::where(x_wins, share, 0), {}, ops::where(update_wins, windows.gather(share), 0)};
}

}  // namespace

Tensors concatenate_rule(const Reverse& reverse) {
  int64_t axis = reverse.node.get<attr::Along>().axis;
  Tensors gradients(reverse.inputs.size());
  int64_t start = 0;
  for (size_t part = 0; part < gradients.size(); ++part) {
    int64_t length = reverse.input(part).shape()[axis];
    if (reverse.needs(part)) gradients[part] = ops::window(reverse.upstream(), axis, start, length);
    start = dims::add(start, length);
  }
  return gradients;
}

Tensors pad_rule(const Reverse& reverse) {
  auto widths = reverse.node.get<attr::Pad>();
  const Tensor& upstream = reverse.upstream();
  const Shape& shape = reverse.input(0).shape();
  attr::Slice inside{widths.low, widths.interior};
  for (int64_t& step : inside.steps) step = dims::add(step, 1);
  Tensors gradients = {ops::window(upstream, inside, shape)};
  if (reverse.needs(1)) {
    Tensor is_inside = ops::embed_window(ops::ones(shape, DType::kBool), inside, upstream.shape());
    gradients.push_back(ops::where(is_inside, 0, upstream));
  }
  return gradients;
}

Tensors dynamic_update_slice_rule(const Reverse& reverse) {
  const Tensor& update = reverse.input(1);
  const Tensor& starts = reverse.input(2);
  return {ops::dynamic_update_slice(reverse.upstream(), ops::zeros_like(update), starts),
          ops::dynamic_slice(reverse.upstream(), starts, update.shape(),
                             IndexLabel::kDynamicUpdateSlice)};
}

Tensors dynamic_slice_rule(const Reverse& reverse) {
  return {ops::dynamic_update_slice(ops::zeros_like(reverse.input(0)), reverse.upstream(),
                                    reverse.input(1), IndexLabel::kDynamicSlice)};
}

Tensors gather_rule(const Reverse& reverse) {
  auto [layout, label] = reverse.node.get<attr::Labelled<attr::Gather>>();
  Windows windows{reverse.input(1), layout, label};
  return {windows.scatter(ops::zeros_like(reverse.input(0)), reverse.upstream(), Combiner::kSum)};
}

Tensors scatter_rule(const Reverse& reverse) {
  auto [combiner, layout] = reverse.node.get<attr::Scatter>();
  Windows windows{reverse.input(1), layout, label_of(reverse.node.attributes)};
  if (combiner == Combiner::kSum)
    return {reverse.upstream(), {}, windows.gather(reverse.upstream())};
  return combiner == Combiner::kReplace ? replace_rule(reverse, windows)
                                        : extreme_rule(reverse, windows);
}

}  // namespace tenon
