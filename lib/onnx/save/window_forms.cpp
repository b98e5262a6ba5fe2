// The forms of convolutions and pooling. What ONNX has no op for, such as adaptive windows and the
// gradients, gathers each window's elements.
#include <algorithm>
#include <limits>

#include "onnx/save/forms.h"
#include "ops/assemble.h"
#include "ops/contract.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

constexpr double kBelowAll = -std::numeric_limits<double>::infinity();

// Of x[batch, lengths..., channels].
IntSpan lengths_of(const Shape& x) { return IntSpan(x).subspan(1, x.size() - 2); }

Tensor planar(const Tensor& x, DType dtype) { return ops::cast(ops::move_axis(x, -1, 1), dtype); }

Type planar(Type type) {
  type.shape.insert(1, type.shape.back());
  type.shape.pop_back();
  return type;
}

attr::Window window_of(const attr::Conv& conv, IntSpan taps) {
  return {Combiner::kSum, taps, conv.strides, conv.low, conv.dilations};
}

// From the start of the first of `count` windows to the end of the last.
int64_t span_of(const attr::Window& window, size_t axis, int64_t count) {
  int64_t extent = (window.sizes[axis] - 1) * window.dilations[axis] + 1;
  return dims::add(dims::mul(dims::sub(count, 1), window.strides[axis]), extent);
}

std::string geometry(const attr::Window& window, const Ints& pads) {
  std::string attributes = message::attribute("kernel_shape", window.sizes) +
                           message::attribute("strides", window.strides) +
                           message::attribute("pads", pads);
  bool dilates = window.dilations != Ints(window.dilations.size(), 1);
  return dilates ? attributes + message::attribute("dilations", window.dilations) : attributes;
}

// A primitive has its result's sizes, and ONNX has the padding at the high ends that gives them.
// None if no one width does so for every size, or if a pooling's is not within its kernel.
std::optional<Ints> constant_pads(const attr::Window& window, IntSpan lengths, IntSpan counts,
                                  bool pools) {
  constexpr int64_t kMostTried = 256;
  Ints pads = window.low;
  for (size_t axis = 0; axis < lengths.size(); ++axis) {
    int64_t low = window.low[axis];
    int64_t limit = pools ? window.sizes[axis] : INT64_MAX;
    if (low < 0 || low >= limit) return std::nullopt;
    auto fits = [&](int64_t high) {
      int64_t room = dims::add(lengths[axis], low + high - span_of(window, axis, 1));
      return dims::add(dims::floor_divide(room, window.strides[axis]), 1) == counts[axis];
    };
    int64_t high = fits(low) ? low : 0;
    for (; !fits(high); ++high) {
      if (high + 1 == std::min(limit, kMostTried)) return std::nullopt;
    }
    pads.push_back(high);
  }
  return pads;
}

// An op whose windows slide over `x`, which counts as `outside` beyond its ends.
Tensor sliding(Translator& onnx, std::string_view op, const Node& node, const attr::Window& window,
               double outside, const std::string& attributes) {
  IntSpan lengths = lengths_of(node.inputs[0].shape());
  IntSpan counts = lengths_of(node.type.shape);
  Tensors inputs = {planar(node.inputs[0], node.type.dtype)};
  if (is_conv(node.primitive)) inputs.push_back(ops::cast(node.inputs[1], node.type.dtype));
  std::optional<Ints> pads = constant_pads(window, lengths, counts, !is_conv(node.primitive));
  if (!pads) {
    Ints low = {0, 0};
    Ints high = {0, 0};
    for (size_t axis = 0; axis < lengths.size(); ++axis) {
      low.push_back(window.low[axis]);
      high.push_back(
          dims::sub(span_of(window, axis, counts[axis]), dims::add(lengths[axis], low.back())));
    }
    inputs[0] = ops::pad(inputs[0], outside, low, high);
  }
  return ops::move_axis(
      onnx.op(op, inputs, planar(node.type),
              geometry(window, pads.value_or(Ints(2 * lengths.size(), 0))) + attributes),
      1, -1);
}

// Where the taps of each window lie in an image whose spatial axes are flattened.
class Patches {
 public:
  Patches(const attr::Window& window, IntSpan lengths, IntSpan counts) {
    size_t rank = 2 * lengths.size();
    auto along = [&](size_t axis, int64_t size) {
      Shape thin(rank, 1);
      thin[axis] = size;
      return ops::reshape(ops::arange(0, size), thin);
    };
    for (size_t axis = 0; axis < lengths.size(); ++axis) {
      Tensor length = dim_value(lengths[axis]);
      Tensor index = along(axis, counts[axis]);
      Tensor place;
      Tensor end = length;
      if (window.sizes.empty()) {
        Tensor count = dim_value(counts[axis]);
        int64_t most =
            dims::min(dims::add(dims::floor_divide(lengths[axis], counts[axis]), 2), lengths[axis]);
        place = ops::floor_divide(index * length, count) + along(lengths.size() + axis, most);
        end = ops::floor_divide((index + 1) * length - 1, count) + 1;
      } else {
        place = index * window.strides[axis] - dim_value(window.low[axis]) +
                along(lengths.size() + axis, window.sizes[axis]) * window.dilations[axis];
      }
      Tensor inside = ops::logical_and(ops::ge(place, 0), ops::lt(place, end));
      is_inside_ = axis == 0 ? inside : ops::logical_and(is_inside_, inside);
      places_ = axis == 0 ? place : places_ * length + place;
    }
    Shape flat = {element_count(counts),
                  element_count(IntSpan(places_.shape()).last(lengths.size()))};
    places_ = ops::reshape(ops::where(is_inside_, places_, 0), flat);
    is_inside_ = ops::unsqueeze(ops::reshape(is_inside_, flat), -1);
  }

  // [batch, windows, taps, channels]
  Tensor of(const Tensor& image, double outside) const {
    return ops::where(is_inside_, ops::index_select(ops::flatten(image, 1, -2), places_, 1),
                      outside);
  }
  // The adjoint of that, for values that broadcast to its shape.
  Tensor spread(const Tensor& values, const Type& image) const {
    Tensor zeros = ops::flatten(ops::zeros(image.shape, image.dtype), 1, -2);
    return ops::reshape(ops::index_add(zeros, places_, ops::where(is_inside_, values, 0), 1),
                        image.shape);
  }
  // Keeps each window's value at the tap where `guide` is first largest.
  Tensor at_peaks(const Tensor& guide, const Tensor& values) const {
    Tensor peaks = ops::argmax(of(guide, kBelowAll), 2, ops::kKeepDims);
    return ops::where(ops::eq(ops::iota({places_.shape()[1], 1}, 0), peaks), values, 0);
  }

 private:
  Tensor places_;
  Tensor is_inside_;
};

}  // namespace

Tensor conv_form(Translator& onnx, const Node& node) {
  auto conv = node.get<attr::Conv>();
  return sliding(onnx, "Conv", node, window_of(conv, IntSpan(node.inputs[1].shape()).subspan(2)), 0,
                 message::attribute("group", conv.groups));
}

// The pads crop the result. Those that an attribute cannot hold are applied afterwards.
Tensor conv_input_form(Translator& onnx, const Node& node) {
  auto conv = node.get<attr::Conv>();
  attr::Window window = window_of(conv, IntSpan(node.inputs[1].shape()).subspan(2));
  size_t axes = conv.low.size();
  Type type = planar(node.type);
  Ints pads(2 * axes, 0);
  Ints low(axes + 2, 0);
  Ints high(axes + 2, 0);
  for (size_t axis = 0; axis < axes; ++axis) {
    int64_t& size = type.shape[axis + 2];
    int64_t whole = span_of(window, axis, node.inputs[0].shape()[axis + 1]);
    int64_t beyond = dims::sub(dims::sub(whole, conv.low[axis]), size);
    if (conv.low[axis] >= 0 && beyond >= 0) {
      pads[axis] = conv.low[axis];
      pads[axes + axis] = beyond;
    } else {
      low[axis + 2] = dims::sub(0, conv.low[axis]);
      high[axis + 2] = dims::sub(0, beyond);
      size = whole;
    }
  }
  Tensors inputs = {planar(node.inputs[0], type.dtype), ops::cast(node.inputs[1], type.dtype)};
  Tensor y = onnx.op("ConvTranspose", inputs, type,
                     geometry(window, pads) + message::attribute("group", conv.groups));
  return ops::move_axis(ops::pad(y, {}, low, high), 1, -1);
}

Tensor conv_weight_form(Translator& /*onnx*/, const Node& node) {
  auto [conv, taps] = node.get<attr::WithSizes<attr::Conv>>();
  Tensor x = ops::cast(node.inputs[0], node.type.dtype);
  Tensor y = ops::cast(node.inputs[1], node.type.dtype);
  Tensor patches =
      Patches(window_of(conv, taps), lengths_of(x.shape()), lengths_of(y.shape())).of(x, 0);
  auto grouped = [groups = conv.groups](const Tensor& own) {
    return ops::unflatten(own, -1, {groups, dims::floor_divide(own.shape().back(), groups)});
  };
  Tensor sums =
      ops::dot_general(grouped(ops::flatten(y, 1, -2)), grouped(patches), {0, 1}, {0, 1}, {2}, {3});
  return ops::reshape(ops::transpose(sums), node.type.shape);
}

Tensor reduce_window_form(Translator& onnx, const Node& node) {
  auto window = node.get<attr::Window>();
  const Tensor& x = node.inputs[0];
  bool sums = window.combiner == Combiner::kSum;
  bool is_plain = node.inputs.size() == 1;
  if (is_plain && window.sizes.empty() && element_count(lengths_of(node.type.shape)) == 1) {
    Tensor planes = ops::flatten(ops::move_axis(x, -1, 1), 2);
    return ops::reshape(ops::reduce(planes, window.combiner, {2}), node.type.shape);
  }
  if (is_plain && !window.sizes.empty()) {
    if (!sums) return sliding(onnx, "MaxPool", node, window, kBelowAll, "");
    if (window.dilations == Ints(window.dilations.size(), 1) && x.dtype() == DType::kF32) {
      Tensor means =
          sliding(onnx, "AveragePool", node, window, 0, message::attribute("count_include_pad", 1));
      return ops::move_axis(ops::move_axis(means, -1, 1) * element_count(window.sizes), 1, -1);
    }
  }
  Patches patches(window, lengths_of(x.shape()), lengths_of(node.type.shape));
  Tensor y = is_plain ? ops::reduce(patches.of(x, sums ? 0 : kBelowAll), window.combiner, {2})
                      : ops::sum(patches.at_peaks(node.inputs[1], patches.of(x, 0)), {2});
  return ops::reshape(y, node.type.shape);
}

Tensor spread_window_form(Translator& /*onnx*/, const Node& node) {
  const Tensor& y = node.inputs[0];
  Patches patches(node.get<attr::Window>(), lengths_of(node.type.shape), lengths_of(y.shape()));
  Tensor values = ops::unsqueeze(ops::flatten(y, 1, -2), 2);
  return patches.spread(node.inputs.size() == 1 ? values : patches.at_peaks(node.inputs[1], values),
                        node.type);
}

}  // namespace tenon::onnx
