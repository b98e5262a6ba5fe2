// Convolutions.
#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "onnx/ops/integer_layers.h"
#include "onnx/ops/windows.h"
#include "ops/contract.h"
#include "ops/conv.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/sample.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

Results conv(const OnnxNode& node) {
  if (Tensor y = dequantized_conv(node)) {
    if (node.has(2)) y = y + on_axis(node.input(2, 1), 1, y.rank());
    return ops::cast(y, node.input(0).dtype());
  }
  return convolve(node, node.input(0), node.input(1), node.optional(2), node.choices());
}

// The result's size along an axis if nothing is cropped.
int64_t full_length(const Windows& windows, size_t axis, int64_t length) {
  return dims::add(dims::mul(dims::sub(length, 1), windows.strides[axis]), windows.extent(axis));
}

// The pads crop the result. Where the node gives a size, they follow from that. A negative one adds
// elements that no input reaches.
void choose_crops(const OnnxNode& node, Windows& windows, IntSpan lengths) {
  std::string_view automatic =
      node.choice("auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"});
  Ints extra = node.integers("output_padding", Ints(windows.axes(), 0));
  Ints sizes = node.integers("output_shape");
  if (extra.size() != windows.axes() || (!sizes.empty() && sizes.size() < windows.axes())) {
    malformed("output_padding ", extra, " or output_shape ", sizes, " does not suit the kernel");
  }
  for (size_t axis = 0; axis < windows.axes(); ++axis) {
    if (!sizes.empty() || automatic.starts_with("SAME")) {
      int64_t size = sizes.empty() ? dims::mul(lengths[axis], windows.strides[axis])
                                   : sizes[sizes.size() - windows.axes() + axis];
      int64_t total =
          dims::sub(dims::add(full_length(windows, axis, lengths[axis]), extra[axis]), size);
      int64_t cropped = std::max<int64_t>(OnnxNode::fixed(total), 0);
      windows.low[axis] = automatic == "SAME_UPPER" ? cropped / 2 : cropped - cropped / 2;
      windows.high[axis] = total - windows.low[axis];
    }
    windows.high[axis] = dims::sub(windows.high[axis], extra[axis]);
  }
}

Results conv_transpose(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  const Tensor& weight = node.input(1);
  OnnxNode::fixed(weight.shape());
  Windows windows(node, spatial_sizes(weight), spatial_sizes(x));
  choose_crops(node, windows, spatial_sizes(x));
  Windows beyond = windows;
  for (size_t axis = 0; axis < windows.axes(); ++axis) {
    for (auto [crop, added] :
         {std::pair(&windows.low, &beyond.low), {&windows.high, &beyond.high}}) {
      (*added)[axis] = dims::max(dims::sub(0, (*crop)[axis]), 0);
      (*crop)[axis] = dims::max((*crop)[axis], 0);
    }
  }
  Tensor y = ops::conv_transpose(x, weight, {}, windows.strides, windows.padding(),
                                 windows.dilations, node.count("group", 1), {0}, node.choices());
  y = beyond.pad(y, 0);
  return node.has(2) ? y + on_axis(node.input(2, 1), 1, y.rank()) : y;
}

// [taps..., windows...]: where along `axis` each tap of each window lies in the padded image.
Tensor tap_positions(const Windows& windows, const Ints& counts, size_t axis) {
  size_t rank = 2 * windows.axes();
  auto along = [&](int64_t size, size_t own) {
    return on_axis(ops::iota({size}, 0), static_cast<int64_t>(own), rank);
  };
  Shape shape = windows.taps;
  shape.append(counts);
  return ops::broadcast_to(along(windows.taps[axis], axis) * windows.dilations[axis] +
                               along(counts[axis], windows.axes() + axis) * windows.strides[axis],
                           shape);
}

Ints window_counts(const Windows& windows, IntSpan lengths) {
  Ints counts;
  for (size_t axis = 0; axis < windows.axes(); ++axis)
    counts.push_back(windows.count(axis, lengths[axis]));
  return counts;
}

// Sums the columns into a padded image, and crops that.
Results columns_to_image(const OnnxNode& node) {
  const Tensor& x = node.input(0, 3);
  Ints lengths = node.dims(1);
  Windows windows(node, node.dims(2), lengths);
  Ints counts = window_counts(windows, lengths);
  Shape padded;
  Tensor places = 0;
  for (size_t axis = 0; axis < windows.axes(); ++axis) {
    padded.push_back(dims::add(lengths[axis], dims::add(windows.low[axis], windows.high[axis])));
    places = places * dim_value(padded.back()) + tap_positions(windows, counts, axis);
    windows.low[axis] = dims::sub(0, windows.low[axis]);
    windows.high[axis] = dims::sub(0, windows.high[axis]);
  }
  Tensor columns = ops::flatten(ops::unflatten(x, 1, {-1, element_count(windows.taps)}), 2, 3);
  Tensor image = ops::zeros({x.shape()[0], columns.shape()[1], element_count(padded)}, x.dtype());
  image = ops::index_add(image, ops::flatten(places), columns, 2);
  return windows.pad(ops::unflatten(image, 2, padded), 0);
}

// Each tap reads a point that the offsets have moved, and a product follows.
Results deformable_conv(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  const Tensor& weight = node.input(1, x.rank());
  Windows windows(node, spatial_sizes(weight), spatial_sizes(x));
  Ints counts = window_counts(windows, spatial_sizes(x));
  int64_t batch = x.shape()[0];
  int64_t groups = node.count("group", 1);
  int64_t images = dims::mul(batch, node.count("offset_group", 1));
  int64_t taps = element_count(windows.taps);
  int64_t points = element_count(counts);
  Tensor offsets = ops::reshape(node.input(2), {images, taps, std::ssize(counts), points});
  Tensors positions;
  for (int64_t axis = 0; axis < std::ssize(counts); ++axis) {
    Tensor plain = ops::reshape(tap_positions(windows, counts, axis), {taps, points}) -
                   dim_value(windows.low[axis]);
    positions.push_back(ops::cast(ops::select(offsets, 2, axis), compute_type(x.dtype())) + plain);
  }
  Tensor parts = ops::flatten(ops::unflatten(x, 1, {node.count("offset_group", 1), -1}), 0, 1);
  Tensor samples = ops::sample_at(parts, positions);
  if (node.has(4)) samples = samples * ops::reshape(node.input(4), {images, 1, taps, points});
  Tensor rows = ops::flatten(ops::unflatten(weight, 0, {groups, -1}), 2);
  Tensor y = ops::matmul(rows, ops::reshape(samples, {batch, groups, rows.shape()[2], points}),
                         node.choices());
  y = ops::unflatten(ops::flatten(y, 1, 2), 2, counts);
  return node.has(3) ? y + on_axis(node.input(3, 1), 1, y.rank()) : y;
}

constexpr Operator kConvolutions[] = {
    {"Col2Im", columns_to_image},
    {"Conv", conv},
    {"ConvTranspose", conv_transpose},
    {"DeformConv", deformable_conv},
};

}  // namespace

Family convolutions_family() { return kConvolutions; }

}  // namespace tenon::onnx
