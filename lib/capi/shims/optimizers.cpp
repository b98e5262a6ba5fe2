// Optimizers. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "nn/clip.h"
#include "nn/optimizer.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_optimizer tn_sgd(tn_scope scope, const tn_tensor* variables, size_t count, tn_tensor rate,
                    double momentum, double dampening, double weight_decay, int32_t nesterov) {
  BlockingCall call("sgd");
  try {
    call.own(scope, History::kKeep);
    const auto variables_in = call.variables(variables, count, "variables");
    const auto& rate_in = call.tensor(rate, "rate");
    checked::number(momentum, "momentum");
    checked::number(dampening, "dampening");
    checked::number(weight_decay, "weight_decay");
    return call.give(nn::sgd(call.work(), variables_in, rate_in, momentum, dampening, weight_decay,
                             nesterov != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_optimizer tn_adam(tn_scope scope, const tn_tensor* variables, size_t count, tn_tensor rate,
                     double beta1, double beta2, double epsilon, double weight_decay,
                     int32_t amsgrad, int32_t decoupled_weight_decay) {
  BlockingCall call("adam");
  try {
    call.own(scope, History::kKeep);
    const auto variables_in = call.variables(variables, count, "variables");
    const auto& rate_in = call.tensor(rate, "rate");
    checked::number(beta1, "beta1");
    checked::number(beta2, "beta2");
    checked::number(epsilon, "epsilon");
    checked::number(weight_decay, "weight_decay");
    return call.give(nn::adam(call.work(), variables_in, rate_in, beta1, beta2, epsilon,
                              weight_decay, amsgrad != 0, decoupled_weight_decay != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_optimizer tn_adamw(tn_scope scope, const tn_tensor* variables, size_t count, tn_tensor rate,
                      double beta1, double beta2, double epsilon, double weight_decay) {
  BlockingCall call("adamw");
  try {
    call.own(scope, History::kKeep);
    const auto variables_in = call.variables(variables, count, "variables");
    const auto& rate_in = call.tensor(rate, "rate");
    checked::number(beta1, "beta1");
    checked::number(beta2, "beta2");
    checked::number(epsilon, "epsilon");
    checked::number(weight_decay, "weight_decay");
    return call.give(nn::adamw(call.work(), variables_in, rate_in, beta1, beta2, epsilon,
                               weight_decay));
  } catch (...) {
    return call.owned_error();
  }
}

tn_optimizer tn_rmsprop(tn_scope scope, const tn_tensor* variables, size_t count, tn_tensor rate,
                        double alpha, double epsilon, double weight_decay, double momentum,
                        int32_t centered) {
  BlockingCall call("rmsprop");
  try {
    call.own(scope, History::kKeep);
    const auto variables_in = call.variables(variables, count, "variables");
    const auto& rate_in = call.tensor(rate, "rate");
    checked::number(alpha, "alpha");
    checked::number(epsilon, "epsilon");
    checked::number(weight_decay, "weight_decay");
    checked::number(momentum, "momentum");
    return call.give(nn::rmsprop(call.work(), variables_in, rate_in, alpha, epsilon, weight_decay,
                                 momentum, centered != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_optimizer_step(tn_optimizer optimizer, const tn_tensor* gradients, size_t count,
                           tn_updates updates) {
  BlockingCall call("optimizer_step");
  try {
    auto& optimizer_in = call.object<nn::Optimizer>(optimizer, "optimizer");
    const auto gradients_in = call.tensors(gradients, count, "gradients");
    auto* updates_in = call.optional_object<Updates>(updates, "updates");
    nn::optimizer_step(call.work(), optimizer_in, gradients_in, updates_in);
    return 0;
  } catch (...) {
    call.poison(updates);
    return call.error();
  }
}

tn_error tn_minimize(tn_optimizer optimizer, tn_tensor loss, tn_updates updates) {
  BlockingCall call("minimize");
  try {
    auto& optimizer_in = call.object<nn::Optimizer>(optimizer, "optimizer");
    const auto& loss_in = call.tensor(loss, "loss");
    auto* updates_in = call.optional_object<Updates>(updates, "updates");
    nn::minimize(call.work(), optimizer_in, loss_in, updates_in);
    return 0;
  } catch (...) {
    call.poison(updates);
    return call.error();
  }
}

tn_store tn_optimizer_state(tn_scope scope, tn_optimizer optimizer) {
  Call call("optimizer_state");
  try {
    call.own(scope, History::kKeep);
    auto& optimizer_in = call.object<nn::Optimizer>(optimizer, "optimizer");
    return call.give(nn::optimizer_state(optimizer_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_global_norm(tn_scope scope, const tn_tensor* tensors, size_t count, double order) {
  Call call("global_norm");
  try {
    call.own(scope);
    const auto tensors_in = call.tensors(tensors, count, "tensors");
    checked::number(order, "order");
    return call.give_recorded(nn::global_norm(tensors_in, order));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_clip_by_global_norm(tn_scope scope, const tn_tensor* tensors, size_t count,
                                double max_norm, double order, tn_tensor* clipped) {
  Call call("clip_by_global_norm");
  try {
    call.own(scope);
    const auto tensors_in = call.tensors(tensors, count, "tensors");
    checked::number(max_norm, "max_norm");
    checked::number(order, "order");
    const auto clipped_out = checked::array(clipped, count, "clipped");
    auto results = nn::clip_by_global_norm(tensors_in, max_norm, order);
    call.give_recorded(results, {clipped_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(clipped, count);
    return call.error();
  }
}
