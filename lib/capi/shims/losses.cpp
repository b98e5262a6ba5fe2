// Losses. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "nn/loss.h"
#include "ops/enums.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_cross_entropy(tn_scope scope, tn_tensor input, tn_tensor target, tn_tensor weight,
                           int64_t ignore_index, tn_loss_reduction reduction,
                           double label_smoothing) {
  Call call("cross_entropy");
  try {
    const auto& input_in = call.own_and_tensor(scope, input, "input");
    const auto& target_in = call.tensor(target, "target");
    const auto& weight_in = call.optional_tensor(weight, "weight");
    checked::number(ignore_index, "ignore_index");
    const auto reduction_in = checked::constant<LossReduction>(reduction, "reduction");
    checked::number(label_smoothing, "label_smoothing");
    return call.give_recorded(nn::cross_entropy(input_in, target_in, weight_in, ignore_index,
                                                reduction_in, label_smoothing));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_linear_cross_entropy(tn_scope scope, tn_tensor x, tn_tensor weight, tn_tensor bias,
                                  tn_tensor target, tn_tensor class_weight, int64_t ignore_index,
                                  tn_loss_reduction reduction, double label_smoothing) {
  Call call("linear_cross_entropy");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& weight_in = call.tensor(weight, "weight");
    const auto& bias_in = call.optional_tensor(bias, "bias");
    const auto& target_in = call.tensor(target, "target");
    const auto& class_weight_in = call.optional_tensor(class_weight, "class_weight");
    checked::number(ignore_index, "ignore_index");
    const auto reduction_in = checked::constant<LossReduction>(reduction, "reduction");
    checked::number(label_smoothing, "label_smoothing");
    return call.give_recorded(nn::linear_cross_entropy(x_in, weight_in, bias_in, target_in,
                                                       class_weight_in, ignore_index, reduction_in,
                                                       label_smoothing, call.choices()));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_nll_loss(tn_scope scope, tn_tensor input, tn_tensor target, tn_tensor weight,
                      int64_t ignore_index, tn_loss_reduction reduction) {
  Call call("nll_loss");
  try {
    const auto& input_in = call.own_and_tensor(scope, input, "input");
    const auto& target_in = call.tensor(target, "target");
    const auto& weight_in = call.optional_tensor(weight, "weight");
    checked::number(ignore_index, "ignore_index");
    const auto reduction_in = checked::constant<LossReduction>(reduction, "reduction");
    return call.give_recorded(nn::nll_loss(input_in, target_in, weight_in, ignore_index,
                                           reduction_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_mse_loss(tn_scope scope, tn_tensor input, tn_tensor target,
                      tn_loss_reduction reduction) {
  Call call("mse_loss");
  try {
    const auto& input_in = call.own_and_tensor(scope, input, "input");
    const auto& target_in = call.tensor(target, "target");
    const auto reduction_in = checked::constant<LossReduction>(reduction, "reduction");
    return call.give_recorded(nn::mse_loss(input_in, target_in, reduction_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_l1_loss(tn_scope scope, tn_tensor input, tn_tensor target,
                     tn_loss_reduction reduction) {
  Call call("l1_loss");
  try {
    const auto& input_in = call.own_and_tensor(scope, input, "input");
    const auto& target_in = call.tensor(target, "target");
    const auto reduction_in = checked::constant<LossReduction>(reduction, "reduction");
    return call.give_recorded(nn::l1_loss(input_in, target_in, reduction_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_smooth_l1_loss(tn_scope scope, tn_tensor input, tn_tensor target,
                            tn_loss_reduction reduction, double beta) {
  Call call("smooth_l1_loss");
  try {
    const auto& input_in = call.own_and_tensor(scope, input, "input");
    const auto& target_in = call.tensor(target, "target");
    const auto reduction_in = checked::constant<LossReduction>(reduction, "reduction");
    checked::number(beta, "beta");
    return call.give_recorded(nn::smooth_l1_loss(input_in, target_in, reduction_in, beta));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_huber_loss(tn_scope scope, tn_tensor input, tn_tensor target,
                        tn_loss_reduction reduction, double delta) {
  Call call("huber_loss");
  try {
    const auto& input_in = call.own_and_tensor(scope, input, "input");
    const auto& target_in = call.tensor(target, "target");
    const auto reduction_in = checked::constant<LossReduction>(reduction, "reduction");
    checked::number(delta, "delta");
    return call.give_recorded(nn::huber_loss(input_in, target_in, reduction_in, delta));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_binary_cross_entropy(tn_scope scope, tn_tensor input, tn_tensor target,
                                  tn_tensor weight, tn_loss_reduction reduction) {
  Call call("binary_cross_entropy");
  try {
    const auto& input_in = call.own_and_tensor(scope, input, "input");
    const auto& target_in = call.tensor(target, "target");
    const auto& weight_in = call.optional_tensor(weight, "weight");
    const auto reduction_in = checked::constant<LossReduction>(reduction, "reduction");
    return call.give_recorded(nn::binary_cross_entropy(input_in, target_in, weight_in,
                                                       reduction_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_binary_cross_entropy_with_logits(tn_scope scope, tn_tensor input, tn_tensor target,
                                              tn_tensor weight, tn_tensor positive_weight,
                                              tn_loss_reduction reduction) {
  Call call("binary_cross_entropy_with_logits");
  try {
    const auto& input_in = call.own_and_tensor(scope, input, "input");
    const auto& target_in = call.tensor(target, "target");
    const auto& weight_in = call.optional_tensor(weight, "weight");
    const auto& positive_weight_in = call.optional_tensor(positive_weight, "positive_weight");
    const auto reduction_in = checked::constant<LossReduction>(reduction, "reduction");
    return call.give_recorded(nn::binary_cross_entropy_with_logits(input_in, target_in, weight_in,
                                                                   positive_weight_in,
                                                                   reduction_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_kl_div(tn_scope scope, tn_tensor input, tn_tensor target, tn_loss_reduction reduction,
                    int32_t log_target) {
  Call call("kl_div");
  try {
    const auto& input_in = call.own_and_tensor(scope, input, "input");
    const auto& target_in = call.tensor(target, "target");
    const auto reduction_in = checked::constant<LossReduction>(reduction, "reduction");
    return call.give_recorded(nn::kl_div(input_in, target_in, reduction_in, log_target != 0));
  } catch (...) {
    return call.owned_error();
  }
}
