#include "onnx/ops/windows.h"

#include <algorithm>

#include "ops/arguments.h"
#include "ops/assemble.h"
#include "ops/contract.h"
#include "ops/conv.h"
#include "ops/shape.h"

namespace tenon::onnx {

Windows::Windows(const OnnxNode& node, Ints own_taps, IntSpan lengths)
    : taps(OnnxNode::fixed(std::move(own_taps))),
      strides(node.integers("strides", Ints(axes(), 1))),
      dilations(node.integers("dilations", Ints(axes(), 1))) {
  Ints pads = node.integers("pads", Ints(2 * axes(), 0));
  if (lengths.size() != axes() || strides.size() != axes() || dilations.size() != axes() ||
      pads.size() != 2 * axes()) {
    fail(Code::kShapeMismatch, "the kernel ", taps, ", strides ", strides, ", dilations ",
         dilations, " and pads ", pads, " do not suit ", lengths.size(), " spatial axes");
  }
  std::string_view automatic =
      node.choice("auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"});
  for (size_t axis = 0; axis < axes(); ++axis) {
    ops::require_between(taps[axis], 1, INT32_MAX, "a size of the kernel");
    ops::require_between(strides[axis], 1, INT32_MAX, "a stride");
    ops::require_between(dilations[axis], 1, INT32_MAX, "a dilation");
    int64_t before = automatic == "VALID" ? 0 : pads[axis];
    int64_t after = automatic == "VALID" ? 0 : pads[axes() + axis];
    if (automatic.starts_with("SAME")) {
      int64_t last = dims::floor_divide(dims::sub(lengths[axis], 1), strides[axis]);
      int64_t reach = dims::add(dims::mul(last, strides[axis]), extent(axis));
      int64_t total = dims::max(dims::sub(reach, lengths[axis]), 0);
      before = dims::floor_divide(dims::add(total, int{automatic == "SAME_LOWER"}), 2);
      after = dims::sub(total, before);
    } else {
      for (int64_t width : {before, after})
        ops::require_between(width, INT32_MIN, INT32_MAX, "a pad");
    }
    low.push_back(before);
    high.push_back(after);
  }
}

int64_t Windows::count(size_t axis, int64_t length) const {
  int64_t room = dims::sub(dims::add(length, dims::add(low[axis], high[axis])), extent(axis));
  return dims::add(dims::floor_divide(room, strides[axis]), 1);
}

Ints Windows::padding() const {
  Ints pairs;
  for (size_t axis = 0; axis < axes(); ++axis) pairs.append(Ints{low[axis], high[axis]});
  return pairs;
}

// Ids are negative too.
bool Windows::has_plain_padding() const {
  return std::ranges::all_of(padding(), [](int64_t width) { return width >= 0; });
}

bool Windows::is_pointwise() const {
  Ints ones(axes(), 1);
  return taps == ones && strides == ones && padding() == Ints(2 * axes(), 0);
}

Tensor Windows::pad(const Tensor& x, const Tensor& value) {
  Ints before(x.rank() - axes(), 0);
  Ints after = before;
  before.append(std::exchange(low, Ints(axes(), 0)));
  after.append(std::exchange(high, Ints(axes(), 0)));
  return ops::pad(x, value, before, after);
}

IntSpan spatial_sizes(const Tensor& x) {
  if (x.rank() < 3) fail(Code::kShapeMismatch, x, " needs a batch, channels and a spatial axis");
  return IntSpan(x.shape()).subspan(2);
}

Tensor convolve(const OnnxNode& node, Tensor x, const Tensor& weight, const Tensor& bias,
                Choices choices) {
  OnnxNode::fixed(weight.shape());
  Windows windows(node, spatial_sizes(weight), spatial_sizes(x));
  if (!windows.has_plain_padding()) x = windows.pad(x, 0);
  // A product reads the pixels where they lie, and a convolution would stage them.
  if (windows.is_pointwise() && node.count("group", 1) == 1 &&
      choices.conv_kernel == ConvKernel::kAuto) {
    Tensor y = ops::linear(ops::move_axis(x, 1, -1), ops::flatten(weight, 1), bias, choices);
    return ops::move_axis(y, -1, 1);
  }
  return ops::conv(x, weight, bias, windows.strides, windows.padding(), windows.dilations,
                   node.count("group", 1), choices);
}

}  // namespace tenon::onnx
