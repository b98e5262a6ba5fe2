// Sampling and detection. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/enums.h"
#include "ops/sample.h"
#include "runtime/nms.h"
#include "runtime/roi_align.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_grid_sample(tn_scope scope, tn_tensor x, tn_tensor grid, tn_interpolation mode,
                         tn_grid_padding padding, int32_t align_corners) {
  Call call("grid_sample");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& grid_in = call.tensor(grid, "grid");
    const auto mode_in = checked::constant<Interpolation>(mode, "mode");
    const auto padding_in = checked::constant<GridPadding>(padding, "padding");
    return call.give_recorded(ops::grid_sample(x_in, grid_in, mode_in, padding_in,
                                               align_corners != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_roi_align(tn_scope scope, tn_tensor x, tn_tensor boxes, const int64_t* sizes,
                       size_t count, double spatial_scale, int64_t sampling_ratio,
                       int32_t aligned) {
  BlockingCall call("roi_align");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& boxes_in = call.tensor(boxes, "boxes");
    const auto sizes_in = checked::per_axis(sizes, count, "sizes");
    checked::dimensions(sizes_in, "sizes");
    checked::number(spatial_scale, "spatial_scale");
    checked::number(sampling_ratio, "sampling_ratio");
    return call.give(ops::roi_align(call.work(), x_in, boxes_in, sizes_in, spatial_scale,
                                    sampling_ratio, aligned != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_nms(tn_scope scope, tn_tensor boxes, tn_tensor scores, double iou_threshold,
                 int64_t limit) {
  BlockingCall call("nms");
  try {
    const auto& boxes_in = call.own_and_tensor(scope, boxes, "boxes");
    const auto& scores_in = call.tensor(scores, "scores");
    checked::number(iou_threshold, "iou_threshold");
    checked::number(limit, "limit");
    return call.give(ops::nms(call.work(), boxes_in, scores_in, iou_threshold, limit));
  } catch (...) {
    return call.owned_error();
  }
}
