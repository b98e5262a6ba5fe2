// Resizing.
#include <algorithm>
#include <cmath>

#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/reduce.h"
#include "ops/resize.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

struct Stretch {
  int64_t axis;
  int64_t size;
  // An f32, as ONNX Runtime has it, so that a position near a tie rounds the same way.
  Tensor scale;
  bool is_whole = true;  // Whether the size is just the axis's own times the scale.
  double crop_start = 0;
  double crop_end = 1;
};

// The product is an f32's. A symbolic one is exact, so the length and the scale must have few bits.
int64_t scaled_size(Recorder& recorder, int64_t length, double scale) {
  constexpr int64_t kParts = 256;
  if (!(scale > 0 && scale < 0x1p24)) fail(Code::kInvalidArgument, "a scale is ", scale);
  if (!dims::is_symbolic(length)) {
    return static_cast<int64_t>(
        std::min(static_cast<float>(length) * static_cast<float>(scale), 0x1p62F));
  }
  double parts = scale * kParts;
  if (parts != std::floor(parts)) throw Undecided();
  auto factor = static_cast<int64_t>(parts);
  recorder.assume_at_most(length, (1 << 24) / (factor / (factor & -factor)));
  return dims::floor_divide(dims::mul(length, factor), kParts);
}

std::vector<Stretch> by_scales(const OnnxNode& node, const Axes& axes,
                               const std::vector<double>& scales) {
  if (scales.size() != axes.size())
    malformed("it has ", scales.size(), " scales for ", axes.size(), " axes");
  std::vector<Stretch> stretches;
  for (size_t i = 0; i < axes.size(); ++i) {
    int64_t size = scaled_size(node.recorder(), node.input(0).shape()[axes[i]], scales[i]);
    stretches.push_back(
        {axes[i], size, ops::cast(scales[i], DType::kF32), scales[i] == std::floor(scales[i])});
  }
  return stretches;
}

// A policy may give every axis the same scale.
std::vector<Stretch> by_sizes(const OnnxNode& node, const Axes& axes, const Ints& sizes) {
  if (sizes.size() != axes.size()) malformed("the sizes are ", sizes, " for the axes ", axes);
  const Shape& shape = node.input(0).shape();
  std::string_view policy =
      node.choice("keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"});
  std::vector<Stretch> stretches;
  std::vector<double> scales;
  for (size_t i = 0; i < axes.size(); ++i) {
    Tensor scale = ops::cast(dim_value(sizes[i]), DType::kF32) / dim_value(shape[axes[i]]);
    stretches.push_back({axes[i], sizes[i], scale});
    if (policy == "stretch") continue;
    scales.push_back(static_cast<double>(OnnxNode::fixed(sizes[i])) /
                     static_cast<double>(std::max<int64_t>(OnnxNode::fixed(shape[axes[i]]), 1)));
  }
  if (scales.empty()) return stretches;
  double scale = policy == "not_larger" ? std::ranges::min(scales) : std::ranges::max(scales);
  for (Stretch& own : stretches) {
    double size =
        std::clamp(std::round(scale * static_cast<double>(shape[own.axis])), -1.0, 0x1p62);
    own = {own.axis, static_cast<int64_t>(size), ops::cast(scale, DType::kF32), false};
  }
  return stretches;
}

// Where each result lies along the axis, in `dtype`. Since opset 19, the resized length that it
// goes by may be a fraction.
Tensor source_positions(const OnnxNode& node, const Stretch& own, std::string_view transform,
                        DType dtype) {
  int64_t length = node.input(0).shape()[own.axis];
  Tensor index = ops::cast(ops::iota({own.size}, 0), dtype);
  Tensor scale = ops::cast(own.scale, dtype);
  Tensor last = ops::cast(dim_value(length), dtype) - 1;
  Tensor size = ops::cast(dim_value(own.size), dtype);
  Tensor exact_size = own.is_whole || node.opset() < 19 ? size : (last + 1) * scale;
  Tensor is_single = ops::le(exact_size, 1);
  if (transform == "asymmetric") return index / scale;
  if (transform == "tf_half_pixel_for_nn") return (index + 0.5) / scale;
  if (transform == "align_corners")
    return ops::where(is_single, 0, index * last / (exact_size - 1));
  if (transform == "tf_crop_and_resize") {
    Tensor spread =
        own.crop_start * last + index * (own.crop_end - own.crop_start) * last / (exact_size - 1);
    return ops::where(is_single, (own.crop_start + own.crop_end) / 2 * last, spread);
  }
  Tensor centered = (index + 0.5) / scale - 0.5;
  if (transform == "pytorch_half_pixel") return ops::where(ops::le(size, 1), 0, centered);
  if (transform == "half_pixel_symmetric")
    return (last + 1) / 2 * (1 - size / exact_size) + centered;
  return centered;
}

// Before opset 11, enlarging rounds down and shrinking rounds up.
Tensor nearest_indices(const OnnxNode& node, const Stretch& own, const Tensor& positions) {
  if (node.opset() < 11)
    return ops::where(ops::lt(own.scale, 1), ops::ceil(positions), ops::floor(positions));
  std::string_view rounding =
      node.choice("nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"});
  if (rounding == "floor") return ops::floor(positions);
  if (rounding == "ceil") return ops::ceil(positions);
  return rounding == "round_prefer_floor" ? ops::ceil(positions - 0.5)
                                          : ops::floor(positions + 0.5);
}

Tensor stretched(const OnnxNode& node, std::vector<Stretch> stretches) {
  const Tensor& x = node.input(0);
  std::string_view mode = node.choice("mode", {"nearest", "linear", "bilinear", "cubic"});
  std::string_view transform =
      node.opset() < 11 ? "asymmetric"
                        : node.choice("coordinate_transformation_mode",
                                      {"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel",
                                       "align_corners", "asymmetric", "tf_half_pixel_for_nn",
                                       "tf_crop_and_resize"});
  bool crops = transform == "tf_crop_and_resize";
  std::vector<double> box = crops ? node.reals(1) : std::vector<double>();
  if (crops && box.size() != 2 * stretches.size()) malformed("roi has ", box.size(), " entries");
  Tensor y = x;
  Tensor is_outside = ops::zeros({}, DType::kBool);
  for (size_t i = stretches.size(); i-- > 0;) {
    Stretch& own = stretches[i];
    int64_t length = x.shape()[own.axis];
    if (crops)
      std::tie(own.crop_start, own.crop_end) = std::pair(box[i], box[stretches.size() + i]);
    if (own.size == length && own.is_whole && own.crop_start == 0 && own.crop_end == 1) continue;
    Tensor positions =
        source_positions(node, own, transform, mode == "nearest" ? DType::kF32 : DType::kF64);
    Tensor last = dim_value(length) - 1;
    if (mode == "nearest") {
      Tensor indices = ops::cast(nearest_indices(node, own, positions), DType::kI64);
      y = ops::index_select(y, ops::clamp(indices, 0, last), own.axis);
    } else {
      y = ops::resample(
          y, positions, own.axis,
          {mode == "cubic", node.real("cubic_coeff_a", -0.75), node.flag("exclude_outside"),
           node.flag("antialias") ? own.scale : Tensor()});
    }
    if (!crops) continue;
    is_outside = ops::logical_or(
        is_outside, on_axis(ops::logical_or(ops::lt(positions, 0), ops::gt(positions, last)),
                            own.axis, x.rank()));
  }
  if (crops) y = ops::where(is_outside, node.real("extrapolation_value", 0), y);
  return ops::cast(y, x.dtype());
}

Results resize(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  Axes axes = normalize_axes(node.integers("axes", ops::all_axes(x)), x.rank());
  if (node.opset() < 11) return stretched(node, by_scales(node, axes, node.reals(1)));
  bool has_sizes = node.has(3) && element_count(node.input(3).shape()) != 0;
  return stretched(
      node, has_sizes ? by_sizes(node, axes, node.dims(3)) : by_scales(node, axes, node.reals(2)));
}

Results upsample(const OnnxNode& node) {
  std::vector<double> scales =
      node.opset() >= 9 ? node.reals(1)
      : node.opset() >= 7
          ? node.attribute("scales").reals
          : std::vector{1.0, 1.0, node.real("height_scale"), node.real("width_scale")};
  return stretched(node, by_scales(node, ops::all_axes(node.input(0)), scales));
}

constexpr Operator kResize[] = {
    {"Resize", resize},
    {"Upsample", upsample},
};

}  // namespace

Family resize_family() { return kResize; }

}  // namespace tenon::onnx
