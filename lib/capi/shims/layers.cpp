// Layers. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "nn/channel_norm.h"
#include "nn/rotary.h"
#include "ops/dropout.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_batch_norm(tn_scope scope, tn_tensor x, tn_tensor mean, tn_tensor variance,
                        tn_tensor weight, tn_tensor bias, double epsilon) {
  Call call("batch_norm");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& mean_in = call.tensor(mean, "mean");
    const auto& variance_in = call.tensor(variance, "variance");
    const auto& weight_in = call.optional_tensor(weight, "weight");
    const auto& bias_in = call.optional_tensor(bias, "bias");
    checked::number(epsilon, "epsilon");
    return call.give_recorded(nn::batch_norm(x_in, mean_in, variance_in, weight_in, bias_in,
                                             epsilon));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_batch_norm_train(tn_scope scope, tn_tensor x, tn_tensor running_mean,
                              tn_tensor running_variance, tn_tensor weight, tn_tensor bias,
                              tn_updates updates, double momentum, double epsilon) {
  Call call("batch_norm_train");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& running_mean_in = call.optional_variable(running_mean, "running_mean");
    const auto& running_variance_in = call.optional_variable(running_variance, "running_variance");
    const auto& weight_in = call.optional_tensor(weight, "weight");
    const auto& bias_in = call.optional_tensor(bias, "bias");
    auto* updates_in = call.optional_object<Updates>(updates, "updates");
    checked::number(momentum, "momentum");
    checked::number(epsilon, "epsilon");
    return call.give_recorded(nn::batch_norm_train(x_in, running_mean_in, running_variance_in,
                                                   weight_in, bias_in, updates_in, momentum,
                                                   epsilon));
  } catch (...) {
    call.poison(updates);
    return call.owned_error();
  }
}

tn_tensor tn_group_norm(tn_scope scope, tn_tensor x, tn_tensor weight, tn_tensor bias,
                        int64_t groups, double epsilon) {
  Call call("group_norm");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& weight_in = call.optional_tensor(weight, "weight");
    const auto& bias_in = call.optional_tensor(bias, "bias");
    checked::number(groups, "groups");
    checked::number(epsilon, "epsilon");
    return call.give_recorded(nn::group_norm(x_in, weight_in, bias_in, groups, epsilon));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_dropout(tn_scope scope, tn_tensor x, tn_tensor key, double probability,
                     const int64_t* shared_axes, size_t count) {
  Call call("dropout");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& key_in = call.tensor(key, "key");
    checked::number(probability, "probability");
    const auto shared_axes_in = checked::per_axis(shared_axes, count, "shared_axes");
    checked::numbers(shared_axes_in, "shared_axes");
    return call.give_recorded(ops::dropout(x_in, key_in, probability, shared_axes_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_rotary_angles(tn_scope scope, tn_tensor positions, int64_t size, double base,
                           tn_dtype dtype) {
  Call call("rotary_angles");
  try {
    const auto& positions_in = call.own_and_tensor(scope, positions, "positions");
    checked::number(size, "size");
    checked::number(base, "base");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(nn::rotary_angles(positions_in, size, base, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_rotary_embedding(tn_scope scope, tn_tensor x, tn_tensor angles, int32_t interleaved) {
  Call call("rotary_embedding");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& angles_in = call.tensor(angles, "angles");
    return call.give_recorded(nn::rotary_embedding(x_in, angles_in, interleaved != 0));
  } catch (...) {
    return call.owned_error();
  }
}
