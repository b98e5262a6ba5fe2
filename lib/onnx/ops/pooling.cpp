// Pooling.
#include <algorithm>
#include <limits>

#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "onnx/ops/pooling.h"
#include "onnx/ops/windows.h"
#include "ops/conv.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/operation.h"
#include "ops/pool.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Pooling : Windows {
  Pooling(const OnnxNode& node, const Tensor& x)
      : Windows(node, node.integers("kernel_shape"), spatial_sizes(x)),
        rounds_up(node.flag("ceil_mode")) {}

  // Whether the ops can take it.
  bool is_ordinary() const {
    for (size_t axis = 0; axis < axes(); ++axis) {
      if (std::max(low[axis], high[axis]) > extent(axis) / 2) return false;
    }
    return has_plain_padding();
  }

  // Adds the padding with `value`, and with `beyond` what a last window needs past that. No such
  // window starts in the padding.
  Tensor spread(const Tensor& x, const Tensor& value, const Tensor& beyond) const {
    Windows own = *this;
    Tensor padded = own.pad(x, value);
    for (size_t axis = 0; rounds_up && axis < axes(); ++axis) {
      int64_t length = x.shape()[axis + 2];
      int64_t room = dims::sub(padded.shape()[axis + 2], extent(axis));
      int64_t latest =
          dims::min(dims::add(room, strides[axis] - 1), dims::add(length, dims::sub(low[axis], 1)));
      int64_t last = dims::mul(dims::floor_divide(latest, strides[axis]), strides[axis]);
      own.high[axis] = dims::sub(last, room);
    }
    return own.pad(padded, beyond);
  }

  // Of an operand that needs no more padding.
  Tensor sums(const Tensor& x) const {
    if (std::ranges::count(dilations, 1) == std::ssize(dilations)) {
      return ops::avg_pool(x, taps, strides, {0}, false, true, 1);
    }
    Shape shape = {OnnxNode::fixed(x.shape()[1]), 1};
    shape.append(taps);
    return ops::conv(x, ops::ones(shape, x.dtype()), {}, strides, {0}, dilations, shape[0]);
  }

  bool rounds_up;
};

// Each element's place in x, with the spatial axes in reverse if `column_major`.
Tensor flat_places(const Tensor& x, bool column_major) {
  Axes order = ops::all_axes(x);
  if (column_major) std::reverse(order.begin() + 2, order.end());
  Tensor places = ops::iota({element_count(x.shape())}, 0);
  return ops::permute(ops::reshape(places, ops::permute(x, order).shape()), order);
}

// The primitive takes its first operand where the second is largest.
Tensor places_of_maxima(const Pooling& pooling, const Tensor& x, const Tensor& y,
                        bool column_major) {
  auto operand = [&](const Tensor& image, double outside) {
    return ops::move_axis(pooling.spread(ops::cast(image, DType::kF64), outside, outside), 1, -1);
  };
  Tensor guide = ops::maximum(ops::cast(x, DType::kF64), -ops::largest(DType::kF64));
  attr::Window window{Combiner::kMax, pooling.taps, pooling.strides, Ints(pooling.axes(), 0),
                      pooling.dilations};
  Tensor places = record(Primitive::kReduceWindow,
                         {operand(flat_places(x, column_major), -1), operand(guide, -kInfinity)},
                         pack(window, spatial_sizes(y)));
  return ops::cast(ops::move_axis(places, -1, 1), DType::kI64);
}

Results max_pool(const OnnxNode& node) {
  const Tensor& given = node.input(0);
  Tensor x = is_float(given.dtype()) ? given : ops::cast(given, DType::kF32);
  Pooling own(node, x);
  Tensor y = own.is_ordinary() ? ops::max_pool(x, own.taps, own.strides, own.padding(),
                                               own.dilations, own.rounds_up)
                               : ops::max_pool(own.spread(x, -kInfinity, -kInfinity), own.taps,
                                               own.strides, {0}, own.dilations, false);
  Tensor places =
      node.wants(1) ? places_of_maxima(own, x, y, node.flag("storage_order")) : Tensor();
  return Tensors{ops::cast(y, given.dtype()), places};
}

// The indices count in the result's shape, as MaxPool's do in its input's. ONNX's test of opset 22
// has them count in the shape that the windows give, and pads a larger result at its ends.
Results max_unpool(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  Pooling own(node, x);
  Shape shape = x.shape();
  for (size_t axis = 0; axis < own.axes(); ++axis) {
    int64_t last_start = dims::mul(dims::sub(shape[axis + 2], 1), own.strides[axis]);
    shape[axis + 2] = dims::add(last_start, own.taps[axis] - own.low[axis] - own.high[axis]);
  }
  Shape wanted = node.has(2) ? node.dims(2) : shape;
  if (wanted.size() != shape.size()) malformed("output_shape is ", wanted);
  if (node.opset() < 22) shape = wanted;
  validate_shape(x.dtype(), shape);
  Tensor y = ops::zeros({element_count(shape)}, x.dtype());
  y = ops::reshape(ops::put_along_axis(y, ops::flatten(node.input(1)), ops::flatten(x), 0), shape);
  for (int64_t axis : ops::all_axes(y))
    y = pad_axis(y, axis, 0, dims::sub(wanted[axis], shape[axis]));
  return y;
}

Results average_pool(const OnnxNode& node) { return average_pool_of(node, node.input(0)); }

// `total` sums some of its operand's elements.
template <class Total>
Tensor norm_by(const OnnxNode& node, const Total& total) {
  double order = node.real("p", 2);
  return ops::real_function(node.input(0), [&](const Tensor& x) {
    return ops::pow(total(ops::pow(ops::abs(x), order)), 1 / order);
  });
}

Results lp_pool(const OnnxNode& node) {
  Pooling own(node, node.input(0));
  return norm_by(node, [&](const Tensor& x) { return own.sums(own.spread(x, 0, 0)); });
}

Axes spatial_axes(const Tensor& x) {
  return IntSpan(ops::all_axes(x)).last(spatial_sizes(x).size());
}

Results global_lp_pool(const OnnxNode& node) {
  return norm_by(node,
                 [](const Tensor& x) { return ops::sum(x, spatial_axes(x), ops::kKeepDims); });
}

Results global_max_pool(const OnnxNode& node) {
  return ops::amax(node.input(0), spatial_axes(node.input(0)), ops::kKeepDims);
}

constexpr Operator kPooling[] = {
    {"AveragePool", average_pool},
    {"GlobalAveragePool", unary<global_average_of>},
    {"GlobalLpPool", global_lp_pool},
    {"GlobalMaxPool", global_max_pool},
    {"LpPool", lp_pool},
    {"MaxPool", max_pool},
    {"MaxUnpool", max_unpool},
};

}  // namespace

Tensor average_pool_of(const OnnxNode& node, const Tensor& x) {
  Pooling own(node, x);
  bool counts_padding = node.flag("count_include_pad");
  if (own.is_ordinary() && std::ranges::count(own.dilations, 1) == std::ssize(own.dilations)) {
    return ops::avg_pool(x, own.taps, own.strides, own.padding(), own.rounds_up, counts_padding, 0);
  }
  return ops::real_function(x, [&](const Tensor& wide) {
    Shape plane = {1, 1};
    plane.append(spatial_sizes(x));
    Tensor present = own.spread(ops::ones(plane, wide.dtype()), int{counts_padding}, 0);
    return own.sums(own.spread(wide, 0, 0)) / own.sums(present);
  });
}

// With the channels last, as a convolution leaves them.
Tensor global_average_of(const Tensor& x) {
  Axes axes = spatial_axes(x);
  for (int64_t& axis : axes) --axis;
  return ops::move_axis(ops::mean(ops::move_axis(x, 1, -1), axes, ops::kKeepDims), -1, 1);
}

Family pooling_family() { return kPooling; }

}  // namespace tenon::onnx
