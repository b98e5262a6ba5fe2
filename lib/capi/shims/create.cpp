// Creation. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/create.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_zeros(tn_scope scope, const int64_t* shape, size_t rank, tn_dtype dtype) {
  Call call("zeros");
  try {
    call.own(scope);
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::zeros(shape_in, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_ones(tn_scope scope, const int64_t* shape, size_t rank, tn_dtype dtype) {
  Call call("ones");
  try {
    call.own(scope);
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::ones(shape_in, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_full(tn_scope scope, tn_tensor value, const int64_t* shape, size_t rank,
                  tn_dtype dtype) {
  Call call("full");
  try {
    const auto& value_in = call.own_and_tensor(scope, value, "value");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::full_of(value_in, shape_in, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_zeros_like(tn_scope scope, tn_tensor x) {
  Call call("zeros_like");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::zeros_like(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_ones_like(tn_scope scope, tn_tensor x) {
  Call call("ones_like");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::ones_like(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_full_like(tn_scope scope, tn_tensor x, tn_tensor value) {
  Call call("full_like");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& value_in = call.tensor(value, "value");
    return call.give_recorded(ops::full_like(x_in, value_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_arange(tn_scope scope, int64_t start, int64_t stop, int64_t step, tn_dtype dtype) {
  Call call("arange");
  try {
    call.own(scope);
    checked::dimension(start, "start");
    checked::dimension(stop, "stop");
    checked::number(step, "step");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::arange(start, stop, step, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_arange_float(tn_scope scope, double start, double stop, double step, tn_dtype dtype) {
  Call call("arange_float");
  try {
    call.own(scope);
    checked::number(start, "start");
    checked::number(stop, "stop");
    checked::number(step, "step");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::arange_float(start, stop, step, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_linspace(tn_scope scope, double start, double stop, int64_t count, tn_dtype dtype) {
  Call call("linspace");
  try {
    call.own(scope);
    checked::number(start, "start");
    checked::number(stop, "stop");
    checked::dimension(count, "count");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::linspace(start, stop, count, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_eye(tn_scope scope, int64_t rows, int64_t columns, tn_dtype dtype) {
  Call call("eye");
  try {
    call.own(scope);
    checked::dimension(rows, "rows");
    checked::dimension(columns, "columns");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::eye(rows, columns, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}
