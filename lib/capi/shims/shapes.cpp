// Views. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/shape.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_reshape(tn_scope scope, tn_tensor x, const int64_t* shape, size_t rank) {
  Call call("reshape");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    return call.give_recorded(ops::reshape(x_in, shape_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_flatten(tn_scope scope, tn_tensor x, int64_t first_axis, int64_t last_axis) {
  Call call("flatten");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(first_axis, "first_axis");
    checked::number(last_axis, "last_axis");
    return call.give_recorded(ops::flatten(x_in, first_axis, last_axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_unflatten(tn_scope scope, tn_tensor x, int64_t axis, const int64_t* sizes,
                       size_t count) {
  Call call("unflatten");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    const auto sizes_in = checked::per_axis(sizes, count, "sizes");
    checked::dimensions(sizes_in, "sizes");
    return call.give_recorded(ops::unflatten(x_in, axis, sizes_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_squeeze(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count) {
  Call call("squeeze");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::squeeze(x_in, axes_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_unsqueeze(tn_scope scope, tn_tensor x, int64_t axis) {
  Call call("unsqueeze");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    return call.give_recorded(ops::unsqueeze(x_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_permute(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count) {
  Call call("permute");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::permute(x_in, axes_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_transpose(tn_scope scope, tn_tensor x, int64_t axis_a, int64_t axis_b) {
  Call call("transpose");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis_a, "axis_a");
    checked::number(axis_b, "axis_b");
    return call.give_recorded(ops::transpose(x_in, axis_a, axis_b));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_move_axis(tn_scope scope, tn_tensor x, int64_t source, int64_t destination) {
  Call call("move_axis");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(source, "source");
    checked::number(destination, "destination");
    return call.give_recorded(ops::move_axis(x_in, source, destination));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_broadcast_to(tn_scope scope, tn_tensor x, const int64_t* shape, size_t rank) {
  Call call("broadcast_to");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    return call.give_recorded(ops::broadcast_to(x_in, shape_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_broadcast_in_dim(tn_scope scope, tn_tensor x, const int64_t* shape, size_t rank,
                              const int64_t* axes, size_t axis_count) {
  Call call("broadcast_in_dim");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    const auto axes_in = checked::per_axis(axes, axis_count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::broadcast_in_dim(x_in, shape_in, axes_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_slice(tn_scope scope, tn_tensor x, const int64_t* starts, size_t start_count,
                   const int64_t* stops, size_t stop_count, const int64_t* steps,
                   size_t step_count) {
  Call call("slice");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto starts_in = checked::per_axis(starts, start_count, "starts");
    checked::dimensions(starts_in, "starts");
    const auto stops_in = checked::per_axis(stops, stop_count, "stops");
    checked::dimensions(stops_in, "stops");
    const auto steps_in = checked::per_axis(steps, step_count, "steps");
    checked::numbers(steps_in, "steps");
    return call.give_recorded(ops::slice(x_in, starts_in, stops_in, steps_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_slice_axis(tn_scope scope, tn_tensor x, int64_t axis, int64_t start, int64_t stop,
                        int64_t step) {
  Call call("slice_axis");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    checked::dimension(start, "start");
    checked::dimension(stop, "stop");
    checked::number(step, "step");
    return call.give_recorded(ops::slice_axis(x_in, axis, start, stop, step));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_narrow(tn_scope scope, tn_tensor x, int64_t axis, int64_t start, int64_t length) {
  Call call("narrow");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    checked::dimension(start, "start");
    checked::dimension(length, "length");
    return call.give_recorded(ops::narrow(x_in, axis, start, length));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_select(tn_scope scope, tn_tensor x, int64_t axis, int64_t index) {
  Call call("select");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    checked::dimension(index, "index");
    return call.give_recorded(ops::select(x_in, axis, index));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_split(tn_scope scope, tn_tensor x, const int64_t* sizes, size_t count, int64_t axis,
                  tn_tensor* parts) {
  Call call("split");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto sizes_in = checked::array(sizes, count, "sizes");
    checked::dimensions(sizes_in, "sizes");
    checked::number(axis, "axis");
    const auto parts_out = checked::array(parts, count, "parts");
    auto results = ops::split(x_in, sizes_in, axis);
    call.give_recorded(results, {parts_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(parts, count);
    return call.error();
  }
}

tn_tensor tn_reverse(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count) {
  Call call("reverse");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::reverse(x_in, axes_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_extract_diag(tn_scope scope, tn_tensor x, int64_t axis_a, int64_t axis_b) {
  Call call("extract_diag");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis_a, "axis_a");
    checked::number(axis_b, "axis_b");
    return call.give_recorded(ops::extract_diag(x_in, axis_a, axis_b));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_shape_of(tn_scope scope, tn_tensor x, int64_t axis) {
  Call call("shape_of");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    return call.give_recorded(ops::shape_of(x_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}
