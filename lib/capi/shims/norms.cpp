// Norms. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/norm.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_layer_norm(tn_scope scope, tn_tensor x, tn_tensor weight, tn_tensor bias,
                        int64_t first_axis, double epsilon) {
  Call call("layer_norm");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& weight_in = call.optional_tensor(weight, "weight");
    const auto& bias_in = call.optional_tensor(bias, "bias");
    checked::number(first_axis, "first_axis");
    checked::number(epsilon, "epsilon");
    return call.give_recorded(ops::layer_norm(x_in, weight_in, bias_in, first_axis, epsilon));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_rms_norm(tn_scope scope, tn_tensor x, tn_tensor weight, int64_t first_axis,
                      double epsilon) {
  Call call("rms_norm");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& weight_in = call.optional_tensor(weight, "weight");
    checked::number(first_axis, "first_axis");
    checked::number(epsilon, "epsilon");
    return call.give_recorded(ops::rms_norm(x_in, weight_in, first_axis, epsilon));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_normalize(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, double order,
                       double epsilon) {
  Call call("normalize");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    checked::number(order, "order");
    checked::number(epsilon, "epsilon");
    return call.give_recorded(ops::normalize(x_in, axes_in, order, epsilon));
  } catch (...) {
    return call.owned_error();
  }
}
