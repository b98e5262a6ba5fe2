// Scans and sorts. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/enums.h"
#include "ops/quantile.h"
#include "ops/scan.h"
#include "ops/search.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_cumsum(tn_scope scope, tn_tensor x, int64_t axis) {
  Call call("cumsum");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    return call.give_recorded(ops::cumsum(x_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_cumprod(tn_scope scope, tn_tensor x, int64_t axis) {
  Call call("cumprod");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    return call.give_recorded(ops::cumprod(x_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_cummax(tn_scope scope, tn_tensor x, int64_t axis, tn_tensor* values,
                   tn_tensor* indices) {
  Call call("cummax");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    const auto values_out = checked::array(values, 1, "values");
    const auto indices_out = checked::array(indices, 1, "indices");
    auto results = ops::cummax(x_in, axis);
    call.give_recorded(results, {values_out, indices_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(values, 1);
    call.fill_with_errors(indices, 1);
    return call.error();
  }
}

tn_error tn_cummin(tn_scope scope, tn_tensor x, int64_t axis, tn_tensor* values,
                   tn_tensor* indices) {
  Call call("cummin");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    const auto values_out = checked::array(values, 1, "values");
    const auto indices_out = checked::array(indices, 1, "indices");
    auto results = ops::cummin(x_in, axis);
    call.give_recorded(results, {values_out, indices_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(values, 1);
    call.fill_with_errors(indices, 1);
    return call.error();
  }
}

tn_tensor tn_logcumsumexp(tn_scope scope, tn_tensor x, int64_t axis) {
  Call call("logcumsumexp");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    return call.give_recorded(ops::logcumsumexp(x_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_linear_recurrence(tn_scope scope, tn_tensor x, tn_tensor factors, int64_t axis) {
  Call call("linear_recurrence");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& factors_in = call.tensor(factors, "factors");
    checked::number(axis, "axis");
    return call.give_recorded(ops::linear_recurrence(x_in, factors_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_sort(tn_scope scope, tn_tensor x, int64_t axis, int32_t descending) {
  Call call("sort");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    return call.give_recorded(ops::sort(x_in, axis, descending != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_argsort(tn_scope scope, tn_tensor x, int64_t axis, int32_t descending) {
  Call call("argsort");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    return call.give_recorded(ops::argsort(x_in, axis, descending != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_top_k(tn_scope scope, tn_tensor x, int64_t k, int64_t axis, int32_t largest,
                  tn_tensor* values, tn_tensor* indices) {
  Call call("top_k");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::dimension(k, "k");
    checked::number(axis, "axis");
    const auto values_out = checked::array(values, 1, "values");
    const auto indices_out = checked::array(indices, 1, "indices");
    auto results = ops::top_k(x_in, k, axis, largest != 0);
    call.give_recorded(results, {values_out, indices_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(values, 1);
    call.fill_with_errors(indices, 1);
    return call.error();
  }
}

tn_error tn_median(tn_scope scope, tn_tensor x, int64_t axis, int32_t keepdims, tn_tensor* values,
                   tn_tensor* indices) {
  Call call("median");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    const auto values_out = checked::array(values, 1, "values");
    const auto indices_out = checked::array(indices, 1, "indices");
    auto results = ops::median(x_in, axis, keepdims != 0);
    call.give_recorded(results, {values_out, indices_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(values, 1);
    call.fill_with_errors(indices, 1);
    return call.error();
  }
}

tn_tensor tn_quantile(tn_scope scope, tn_tensor x, tn_tensor fraction, int64_t axis,
                      int32_t keepdims, tn_quantile_method method) {
  Call call("quantile");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& fraction_in = call.tensor(fraction, "fraction");
    checked::number(axis, "axis");
    const auto method_in = checked::constant<QuantileMethod>(method, "method");
    return call.give_recorded(ops::quantile(x_in, fraction_in, axis, keepdims != 0, method_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_searchsorted(tn_scope scope, tn_tensor sequence, tn_tensor values, int32_t right) {
  Call call("searchsorted");
  try {
    const auto& sequence_in = call.own_and_tensor(scope, sequence, "sequence");
    const auto& values_in = call.tensor(values, "values");
    return call.give_recorded(ops::searchsorted(sequence_in, values_in, right != 0));
  } catch (...) {
    return call.owned_error();
  }
}
