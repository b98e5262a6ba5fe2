// The forms of views, joining and padding.
#include <algorithm>

#include "graph/infer.h"
#include "onnx/save/forms.h"
#include "ops/assemble.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

// The node of that primitive that makes `x`, or null.
const Node* made_by(Primitive primitive, const Tensor& x) {
  const Node& node = beneath_identities(x).node();
  return !node.is_computed() && node.primitive == primitive ? &node : nullptr;
}

// ONNX Runtime expands and pads no bf16, and pads nothing else of two bytes.
Tensor movable(const Tensor& x) { return size_of(x.dtype()) == 2 ? as_computed(x) : x; }

}  // namespace

Tensor reshape_form(Translator& onnx, const Node& node) {
  const Node* earlier = made_by(Primitive::kReshape, node.inputs[0]);
  if (earlier != nullptr) return ops::reshape(earlier->inputs[0], node.type.shape);
  return onnx.op("Reshape", {node.inputs[0], onnx.sizes(node.type.shape)}, node.type,
                 message::attribute("allowzero", 1));
}

// Convolutions move their channels last and back, and that cancels here.
Tensor permute_form(Translator& onnx, const Node& node) {
  Axes axes = node.get<attr::Permute>().axes;
  Tensor x = beneath_identities(node.inputs[0]);
  if (is_conv(x.node().primitive) || x.node().primitive == Primitive::kReduceWindow)
    x = onnx.form(x);
  const Node* earlier = made_by(Primitive::kPermute, x);
  if (earlier == nullptr)
    return onnx.op("Transpose", node.inputs, node.type, message::attribute("perm", axes));
  Axes first = earlier->get<attr::Permute>().axes;
  for (int64_t& axis : axes) axis = first[axis];
  return ops::permute(earlier->inputs[0], axes);
}

Tensor broadcast_form(Translator& onnx, const Node& node) {
  Axes axes = node.get<attr::Broadcast>().axes;
  Tensor x = movable(node.inputs[0]);
  int64_t first = axes.empty() ? std::ssize(node.type.shape) : axes[0];
  Shape thin(node.type.shape.size() - first, 1);
  for (size_t i = 0; i < axes.size(); ++i) thin[axes[i] - first] = x.shape()[i];
  return ops::cast(onnx.op("Expand", {ops::reshape(x, thin), onnx.sizes(node.type.shape)},
                           {x.dtype(), node.type.shape}),
                   node.type.dtype);
}

// A negative bound would count from the end, so a backward step cuts forwards and then reverses.
Tensor slice_form(Translator& onnx, const Node& node) {
  auto slice = node.get<attr::Slice>();
  Tensor x = node.inputs[0];
  Axes axes;
  Axes backward;
  Ints starts;
  Ints stops;
  Ints steps;
  for (int64_t axis = 0; axis < std::ssize(x.shape()); ++axis) {
    int64_t length = node.type.shape[axis];
    int64_t start = slice.starts[axis];
    int64_t step = slice.steps[axis];
    if (step < 0 && !dims::is_symbolic(step)) {
      backward.push_back(axis);
      start = dims::add(start, dims::mul(dims::sub(length, 1), step));
      step = -step;
    }
    if (start == 0 && step == 1 && length == x.shape()[axis]) continue;
    axes.push_back(axis);
    starts.push_back(start);
    stops.push_back(dims::add(start, dims::mul(length, step)));
    steps.push_back(step);
  }
  if (!axes.empty())
    x = onnx.op("Slice",
                {x, onnx.sizes(starts), onnx.sizes(stops), onnx.numbers(axes), onnx.sizes(steps)},
                node.type);
  if (backward.empty()) return x;
  Tensor ends = onnx.numbers(Ints(backward.size(), -1));
  return onnx.op(
      "Slice",
      {x, ends, onnx.numbers(Ints(backward.size(), INT64_MIN)), onnx.numbers(backward), ends},
      node.type);
}

Tensor concatenate_form(Translator& onnx, const Node& node) {
  return onnx.op("Concat", node.inputs, node.type,
                 message::attribute("axis", node.get<attr::Along>().axis));
}

// Interior padding follows each element, along a new axis, and the last of it is cut off.
Tensor pad_form(Translator& onnx, const Node& node) {
  auto [low, high, interior] = node.get<attr::Pad>();
  Tensor x = movable(node.inputs[0]);
  Tensor value = movable(node.inputs[1]);
  for (int64_t axis = 0; axis < std::ssize(interior); ++axis) {
    if (interior[axis] == 0) continue;
    // A slice's step may be too long ever to be taken, and so its gradient's padding to be made.
    if (interior[axis] > INT32_MAX)
      interior[axis] = dims::min(interior[axis], node.type.shape[axis]);
    Ints after(x.rank() + 1, 0);
    after[axis + 1] = interior[axis];
    Tensor spread =
        ops::flatten(ops::pad(ops::unsqueeze(x, axis + 1), value, {}, after), axis, axis + 1);
    x = ops::window(spread, axis, 0, dilated(x.shape()[axis], interior[axis]));
  }
  low.append(high);
  if (low != Ints(low.size(), 0))
    x = onnx.op("Pad", {x, onnx.sizes(low), value}, {x.dtype(), node.type.shape});
  return ops::cast(x, node.type.dtype);
}

}  // namespace tenon::onnx
