// Sampling images, and detection.
#include <limits>

#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "ops/assemble.h"
#include "ops/contract.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/reduce.h"
#include "ops/sample.h"
#include "ops/shape.h"
#include "runtime/nms.h"
#include "runtime/roi_align.h"

namespace tenon::onnx {
namespace {

Results grid_sample(const OnnxNode& node) {
  std::string_view mode =
      node.choice("mode", {"linear", "bilinear", "nearest", "cubic", "bicubic"});
  std::string_view padding = node.choice("padding_mode", {"zeros", "border", "reflection"});
  const Tensor& x = node.input(0);
  Tensor y = ops::grid_sample(is_float(x.dtype()) ? x : ops::cast(x, DType::kF64), node.input(1),
                              mode == "nearest"         ? Interpolation::kNearest
                              : mode.ends_with("cubic") ? Interpolation::kCubic
                                                        : Interpolation::kLinear,
                              padding == "zeros"    ? GridPadding::kZeros
                              : padding == "border" ? GridPadding::kBorder
                                                    : GridPadding::kReflection,
                              node.flag("align_corners"));
  return ops::cast(y, x.dtype());
}

Results affine_grid(const OnnxNode& node) {
  const Tensor& theta = node.input(0, 3);
  Ints sizes = node.dims(1);
  if (sizes.size() != 4 && sizes.size() != 5) malformed("size is ", sizes);
  Shape shape(IntSpan(sizes).subspan(2));
  Tensors coordinates;
  for (int64_t axis = std::ssize(shape); axis-- > 0;) {
    Tensor twice = 2 * ops::cast(ops::iota(shape, axis), DType::kF64);
    Tensor size = dim_value(shape[axis]);
    coordinates.push_back(
        (node.flag("align_corners") ? twice / ops::maximum(size - 1, 1) : (twice + 1) / size) - 1);
  }
  coordinates.push_back(ops::ones(shape, DType::kF64));
  Tensor points =
      ops::reshape(ops::stack(coordinates, -1), {element_count(shape), std::ssize(coordinates)});
  Tensor moved = ops::matmul(points, ops::transpose(ops::cast(theta, DType::kF64)));
  return ops::cast(ops::unflatten(moved, 1, shape), theta.dtype());
}

Results roi_align(const OnnxNode& node) {
  ops::RoiPooling pooling{
      .sizes = {node.count("output_height", 1), node.count("output_width", 1)},
      .spatial_scale = node.real("spatial_scale", 1),
      .sampling_ratio = node.count("sampling_ratio", 0, -1),
      .aligned =
          node.opset() >= 16 && node.choice("coordinate_transformation_mode",
                                            {"half_pixel", "output_half_pixel"}) == "half_pixel",
      .takes_maximum = node.choice("mode", {"avg", "max"}) == "max"};
  const Work& work = pooling.sampling_ratio > 0 ? node.recorder().work() : node.end_stage();
  return ops::pool_boxes(work, node.input(0), node.input(1), node.input(2), pooling);
}

// A box at a time: the maximum over each bin's columns, and then over its rows. An empty bin gives
// 0.
Results max_roi_pool(const OnnxNode& node) {
  constexpr double kLowest = -std::numeric_limits<double>::infinity();
  const Tensor& x = node.input(0, 4);
  const Tensor& boxes = node.input(1, 2);
  Ints bins = node.integers("pooled_shape");
  if (bins.size() != 2) malformed("pooled_shape is ", bins);
  auto pool_box = [&](TensorSpan own) {
    auto corner = [&](int64_t index) {
      Tensor scaled = ops::select(own[0], 0, index) * node.real("spatial_scale", 1);
      return ops::trunc(scaled + ops::copysign(0.5, scaled));
    };
    Tensor y = ops::index_select(x, ops::cast(ops::select(own[0], 0, 0), DType::kI64));
    for (int64_t axis : {2, 1}) {
      Tensor start = corner(3 - axis);
      Tensor step = ops::maximum(corner(5 - axis) - start + 1, 1) / bins[axis - 1];
      Tensor bin = ops::iota({bins[axis - 1], 1}, 0);
      Tensor place = ops::iota({y.shape()[axis]}, 0) - start;
      Tensor is_inside = ops::logical_and(ops::ge(place, ops::floor(bin * step)),
                                          ops::lt(place, ops::ceil((bin + 1) * step)));
      Tensor candidates =
          ops::where(is_inside, ops::unsqueeze(ops::move_axis(y, axis, -1), -2), kLowest);
      y = ops::move_axis(ops::reduce(candidates, Combiner::kMax, {-1}), -1, axis);
    }
    return Tensors{ops::where(ops::eq(y, kLowest), 0, y)};
  };
  return ops::scan({}, {&boxes, 1}, {boxes.shape()[0]}, pool_box);
}

Results non_max_suppression(const OnnxNode& node) {
  auto setting = [&](size_t index, const Tensor& fallback) {
    return node.has(index) && element_count(node.input(index).shape()) != 0 ? node.scalar(index)
                                                                            : fallback;
  };
  ops::Suppression suppression{.iou_threshold = setting(3, 0.0),
                               .score_threshold = setting(4, {}),
                               .limit = ops::maximum(setting(2, 0), 0),
                               .form = node.flag("center_point_box") ? ops::BoxForm::kCenterAndSize
                                                                     : ops::BoxForm::kAnyCorners};
  return ops::nms_by_class(node.end_stage(), node.input(0), node.input(1), suppression);
}

constexpr Operator kSampling[] = {
    {"AffineGrid", affine_grid},  {"GridSample", grid_sample},
    {"MaxRoiPool", max_roi_pool}, {"NonMaxSuppression", non_max_suppression},
    {"RoiAlign", roi_align},      {"com.microsoft.GridSample", grid_sample},
};

}  // namespace

Family sampling_family() { return kSampling; }

}  // namespace tenon::onnx
