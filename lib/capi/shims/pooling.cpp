// Pooling and resizing. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/pool.h"
#include "ops/resize.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_max_pool(tn_scope scope, tn_tensor x, const int64_t* window, size_t window_count,
                      const int64_t* stride, size_t stride_count, const int64_t* padding,
                      size_t padding_count, const int64_t* dilation, size_t dilation_count,
                      int32_t ceil_mode) {
  Call call("max_pool");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto window_in = checked::per_axis(window, window_count, "window");
    checked::numbers(window_in, "window");
    const auto stride_in = checked::per_axis(stride, stride_count, "stride");
    checked::numbers(stride_in, "stride");
    const auto padding_in = checked::per_axis(padding, padding_count, "padding");
    checked::numbers(padding_in, "padding");
    const auto dilation_in = checked::per_axis(dilation, dilation_count, "dilation");
    checked::numbers(dilation_in, "dilation");
    return call.give_recorded(ops::max_pool(x_in, window_in, stride_in, padding_in, dilation_in,
                                            ceil_mode != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_avg_pool(tn_scope scope, tn_tensor x, const int64_t* window, size_t window_count,
                      const int64_t* stride, size_t stride_count, const int64_t* padding,
                      size_t padding_count, int32_t ceil_mode, int32_t count_include_pad,
                      int64_t divisor) {
  Call call("avg_pool");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto window_in = checked::per_axis(window, window_count, "window");
    checked::numbers(window_in, "window");
    const auto stride_in = checked::per_axis(stride, stride_count, "stride");
    checked::numbers(stride_in, "stride");
    const auto padding_in = checked::per_axis(padding, padding_count, "padding");
    checked::numbers(padding_in, "padding");
    checked::number(divisor, "divisor");
    return call.give_recorded(ops::avg_pool(x_in, window_in, stride_in, padding_in, ceil_mode != 0,
                                            count_include_pad != 0, divisor));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_adaptive_max_pool(tn_scope scope, tn_tensor x, const int64_t* sizes, size_t count) {
  Call call("adaptive_max_pool");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto sizes_in = checked::per_axis(sizes, count, "sizes");
    checked::dimensions(sizes_in, "sizes");
    return call.give_recorded(ops::adaptive_max_pool(x_in, sizes_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_adaptive_avg_pool(tn_scope scope, tn_tensor x, const int64_t* sizes, size_t count) {
  Call call("adaptive_avg_pool");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto sizes_in = checked::per_axis(sizes, count, "sizes");
    checked::dimensions(sizes_in, "sizes");
    return call.give_recorded(ops::adaptive_avg_pool(x_in, sizes_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_resize_nearest(tn_scope scope, tn_tensor x, const int64_t* sizes, size_t count,
                            int32_t centered) {
  Call call("resize_nearest");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto sizes_in = checked::per_axis(sizes, count, "sizes");
    checked::dimensions(sizes_in, "sizes");
    return call.give_recorded(ops::resize_nearest(x_in, sizes_in, centered != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_resize_linear(tn_scope scope, tn_tensor x, const int64_t* sizes, size_t count,
                           int32_t align_corners, int32_t antialias) {
  Call call("resize_linear");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto sizes_in = checked::per_axis(sizes, count, "sizes");
    checked::dimensions(sizes_in, "sizes");
    return call.give_recorded(ops::resize_linear(x_in, sizes_in, align_corners != 0,
                                                 antialias != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_resize_cubic(tn_scope scope, tn_tensor x, const int64_t* sizes, size_t count,
                          int32_t align_corners, int32_t antialias) {
  Call call("resize_cubic");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto sizes_in = checked::per_axis(sizes, count, "sizes");
    checked::dimensions(sizes_in, "sizes");
    return call.give_recorded(ops::resize_cubic(x_in, sizes_in, align_corners != 0,
                                                antialias != 0));
  } catch (...) {
    return call.owned_error();
  }
}
