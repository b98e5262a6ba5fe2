// Joining and padding. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/assemble.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_concatenate(tn_scope scope, const tn_tensor* parts, size_t count, int64_t axis) {
  Call call("concatenate");
  try {
    call.own(scope);
    const auto parts_in = call.tensors(parts, count, "parts");
    checked::number(axis, "axis");
    return call.give_recorded(ops::concatenate(parts_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_stack(tn_scope scope, const tn_tensor* parts, size_t count, int64_t axis) {
  Call call("stack");
  try {
    call.own(scope);
    const auto parts_in = call.tensors(parts, count, "parts");
    checked::number(axis, "axis");
    return call.give_recorded(ops::stack(parts_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_tile(tn_scope scope, tn_tensor x, const int64_t* repeats, size_t count) {
  Call call("tile");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto repeats_in = checked::per_axis(repeats, count, "repeats");
    checked::dimensions(repeats_in, "repeats");
    return call.give_recorded(ops::tile(x_in, repeats_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_repeat_interleave(tn_scope scope, tn_tensor x, int64_t repeats, int64_t axis) {
  Call call("repeat_interleave");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::dimension(repeats, "repeats");
    checked::number(axis, "axis");
    return call.give_recorded(ops::repeat_interleave(x_in, repeats, axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_roll(tn_scope scope, tn_tensor x, const int64_t* shifts, size_t shift_count,
                  const int64_t* axes, size_t axis_count) {
  Call call("roll");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto shifts_in = checked::per_axis(shifts, shift_count, "shifts");
    checked::dimensions(shifts_in, "shifts");
    const auto axes_in = checked::per_axis(axes, axis_count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::roll(x_in, shifts_in, axes_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_pad(tn_scope scope, tn_tensor x, tn_tensor value, const int64_t* low, size_t low_count,
                 const int64_t* high, size_t high_count, const int64_t* interior,
                 size_t interior_count) {
  Call call("pad");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& value_in = call.optional_tensor(value, "value");
    const auto low_in = checked::per_axis(low, low_count, "low");
    checked::dimensions(low_in, "low");
    const auto high_in = checked::per_axis(high, high_count, "high");
    checked::dimensions(high_in, "high");
    const auto interior_in = checked::per_axis(interior, interior_count, "interior");
    checked::dimensions(interior_in, "interior");
    return call.give_recorded(ops::pad(x_in, value_in, low_in, high_in, interior_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_pad_reflect(tn_scope scope, tn_tensor x, const int64_t* low, size_t low_count,
                         const int64_t* high, size_t high_count) {
  Call call("pad_reflect");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto low_in = checked::per_axis(low, low_count, "low");
    checked::dimensions(low_in, "low");
    const auto high_in = checked::per_axis(high, high_count, "high");
    checked::dimensions(high_in, "high");
    return call.give_recorded(ops::pad_reflect(x_in, low_in, high_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_pad_edge(tn_scope scope, tn_tensor x, const int64_t* low, size_t low_count,
                      const int64_t* high, size_t high_count) {
  Call call("pad_edge");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto low_in = checked::per_axis(low, low_count, "low");
    checked::dimensions(low_in, "low");
    const auto high_in = checked::per_axis(high, high_count, "high");
    checked::dimensions(high_in, "high");
    return call.give_recorded(ops::pad_edge(x_in, low_in, high_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_pad_to_match(tn_scope scope, tn_tensor x, tn_tensor reference, int64_t axis) {
  Call call("pad_to_match");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& reference_in = call.tensor(reference, "reference");
    checked::number(axis, "axis");
    return call.give_recorded(ops::pad_to_match(x_in, reference_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_tril(tn_scope scope, tn_tensor x, int64_t offset) {
  Call call("tril");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::dimension(offset, "offset");
    return call.give_recorded(ops::tril(x_in, offset));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_triu(tn_scope scope, tn_tensor x, int64_t offset) {
  Call call("triu");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::dimension(offset, "offset");
    return call.give_recorded(ops::triu(x_in, offset));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_embed_diag(tn_scope scope, tn_tensor x, int64_t axis_a, int64_t axis_b) {
  Call call("embed_diag");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis_a, "axis_a");
    checked::number(axis_b, "axis_b");
    return call.give_recorded(ops::embed_diag(x_in, axis_a, axis_b));
  } catch (...) {
    return call.owned_error();
  }
}
