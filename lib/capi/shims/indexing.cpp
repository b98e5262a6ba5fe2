// Indexing. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/enums.h"
#include "ops/gather.h"
#include "ops/index.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_index_select(tn_scope scope, tn_tensor x, tn_tensor indices, int64_t axis) {
  Call call("index_select");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& indices_in = call.tensor(indices, "indices");
    checked::number(axis, "axis");
    return call.give_recorded(ops::index_select(x_in, indices_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_index_add(tn_scope scope, tn_tensor x, tn_tensor indices, tn_tensor source,
                       int64_t axis) {
  Call call("index_add");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& indices_in = call.tensor(indices, "indices");
    const auto& source_in = call.tensor(source, "source");
    checked::number(axis, "axis");
    return call.give_recorded(ops::index_add(x_in, indices_in, source_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_embedding(tn_scope scope, tn_tensor weight, tn_tensor indices, int64_t padding_index) {
  Call call("embedding");
  try {
    const auto& weight_in = call.own_and_tensor(scope, weight, "weight");
    const auto& indices_in = call.tensor(indices, "indices");
    checked::number(padding_index, "padding_index");
    return call.give_recorded(ops::embedding(weight_in, indices_in, padding_index));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_take_along_axis(tn_scope scope, tn_tensor x, tn_tensor indices, int64_t axis) {
  Call call("take_along_axis");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& indices_in = call.tensor(indices, "indices");
    checked::number(axis, "axis");
    return call.give_recorded(ops::take_along_axis(x_in, indices_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_put_along_axis(tn_scope scope, tn_tensor x, tn_tensor indices, tn_tensor values,
                            int64_t axis, tn_scatter_mode mode) {
  Call call("put_along_axis");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& indices_in = call.tensor(indices, "indices");
    const auto& values_in = call.tensor(values, "values");
    checked::number(axis, "axis");
    const auto mode_in = checked::constant<ScatterMode>(mode, "mode");
    return call.give_recorded(ops::put_along_axis(x_in, indices_in, values_in, axis, mode_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_one_hot(tn_scope scope, tn_tensor indices, int64_t classes, tn_dtype dtype) {
  Call call("one_hot");
  try {
    const auto& indices_in = call.own_and_tensor(scope, indices, "indices");
    checked::dimension(classes, "classes");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::one_hot(indices_in, classes, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_dynamic_slice(tn_scope scope, tn_tensor x, tn_tensor starts, const int64_t* sizes,
                           size_t count) {
  Call call("dynamic_slice");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& starts_in = call.tensor(starts, "starts");
    const auto sizes_in = checked::per_axis(sizes, count, "sizes");
    checked::dimensions(sizes_in, "sizes");
    return call.give_recorded(ops::dynamic_slice(x_in, starts_in, sizes_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_dynamic_update_slice(tn_scope scope, tn_tensor x, tn_tensor update, tn_tensor starts) {
  Call call("dynamic_update_slice");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& update_in = call.tensor(update, "update");
    const auto& starts_in = call.tensor(starts, "starts");
    return call.give_recorded(ops::dynamic_update_slice(x_in, update_in, starts_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_gather(tn_scope scope, tn_tensor x, tn_tensor indices, const int64_t* offset_axes,
                    size_t offset_axis_count, const int64_t* collapsed_axes,
                    size_t collapsed_axis_count, const int64_t* operand_batch_axes,
                    size_t operand_batch_axis_count, const int64_t* index_batch_axes,
                    size_t index_batch_axis_count, const int64_t* index_map, size_t index_map_count,
                    int64_t index_vector_axis, const int64_t* slice_sizes,
                    size_t slice_size_count) {
  Call call("gather");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& indices_in = call.tensor(indices, "indices");
    const auto offset_axes_in = checked::per_axis(offset_axes, offset_axis_count, "offset_axes");
    checked::numbers(offset_axes_in, "offset_axes");
    const auto collapsed_axes_in = checked::per_axis(collapsed_axes, collapsed_axis_count, "collapsed_axes");
    checked::numbers(collapsed_axes_in, "collapsed_axes");
    const auto operand_batch_axes_in = checked::per_axis(operand_batch_axes, operand_batch_axis_count, "operand_batch_axes");
    checked::numbers(operand_batch_axes_in, "operand_batch_axes");
    const auto index_batch_axes_in = checked::per_axis(index_batch_axes, index_batch_axis_count, "index_batch_axes");
    checked::numbers(index_batch_axes_in, "index_batch_axes");
    const auto index_map_in = checked::per_axis(index_map, index_map_count, "index_map");
    checked::numbers(index_map_in, "index_map");
    checked::number(index_vector_axis, "index_vector_axis");
    const auto slice_sizes_in = checked::per_axis(slice_sizes, slice_size_count, "slice_sizes");
    checked::dimensions(slice_sizes_in, "slice_sizes");
    return call.give_recorded(ops::gather(x_in, indices_in, offset_axes_in, collapsed_axes_in,
                                          operand_batch_axes_in, index_batch_axes_in, index_map_in,
                                          index_vector_axis, slice_sizes_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_scatter(tn_scope scope, tn_tensor x, tn_tensor indices, tn_tensor updates,
                     const int64_t* window_axes, size_t window_axis_count,
                     const int64_t* inserted_axes, size_t inserted_axis_count,
                     const int64_t* operand_batch_axes, size_t operand_batch_axis_count,
                     const int64_t* index_batch_axes, size_t index_batch_axis_count,
                     const int64_t* index_map, size_t index_map_count, int64_t index_vector_axis,
                     tn_scatter_mode mode) {
  Call call("scatter");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& indices_in = call.tensor(indices, "indices");
    const auto& updates_in = call.tensor(updates, "updates");
    const auto window_axes_in = checked::per_axis(window_axes, window_axis_count, "window_axes");
    checked::numbers(window_axes_in, "window_axes");
    const auto inserted_axes_in = checked::per_axis(inserted_axes, inserted_axis_count, "inserted_axes");
    checked::numbers(inserted_axes_in, "inserted_axes");
    const auto operand_batch_axes_in = checked::per_axis(operand_batch_axes, operand_batch_axis_count, "operand_batch_axes");
    checked::numbers(operand_batch_axes_in, "operand_batch_axes");
    const auto index_batch_axes_in = checked::per_axis(index_batch_axes, index_batch_axis_count, "index_batch_axes");
    checked::numbers(index_batch_axes_in, "index_batch_axes");
    const auto index_map_in = checked::per_axis(index_map, index_map_count, "index_map");
    checked::numbers(index_map_in, "index_map");
    checked::number(index_vector_axis, "index_vector_axis");
    const auto mode_in = checked::constant<ScatterMode>(mode, "mode");
    return call.give_recorded(ops::scatter(x_in, indices_in, updates_in, window_axes_in,
                                           inserted_axes_in, operand_batch_axes_in,
                                           index_batch_axes_in, index_map_in, index_vector_axis,
                                           mode_in));
  } catch (...) {
    return call.owned_error();
  }
}
