// Variables and gradients. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/adapters.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "graph/history.h"
#include "runtime/gradients.h"
#include "runtime/updates.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_variable(tn_scope scope, tn_tensor initial, int32_t trainable) {
  BlockingCall call("variable");
  try {
    call.own(scope, History::kKeep);
    const auto& initial_in = call.tensor(initial, "initial");
    return call.give(tenon::make_variable(call.work(), initial_in, trainable != 0));
  } catch (...) {
    return call.owned_error();
  }
}

int32_t tn_is_trainable(tn_tensor variable) {
  Call call("is_trainable");
  try {
    const auto& variable_in = call.variable(variable, "variable");
    return static_cast<int32_t>(capi::is_trainable(variable_in));
  } catch (...) {
    return -1;
  }
}

tn_error tn_assign(tn_tensor variable, tn_tensor value) {
  BlockingCall call("assign");
  try {
    const auto& variable_in = call.variable(variable, "variable");
    const auto& value_in = call.tensor(value, "value");
    tenon::assign(call.work(), variable_in, value_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_backward(tn_tensor loss) {
  BlockingCall call("backward");
  try {
    const auto& loss_in = call.tensor(loss, "loss");
    tenon::backward(call.work(), loss_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_tensor tn_grad(tn_scope scope, tn_tensor variable) {
  Call call("grad");
  try {
    call.own(scope);
    const auto& variable_in = call.variable(variable, "variable");
    return call.give_recorded(capi::grad(variable_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_zero_grad(const tn_tensor* variables, size_t count) {
  BlockingCall call("zero_grad");
  try {
    const auto variables_in = call.variables(variables, count, "variables");
    tenon::zero_grad(call.work(), variables_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_tensor tn_watch(tn_scope scope, tn_tensor x) {
  Call call("watch");
  try {
    call.own(scope, History::kKeep);
    const auto& x_in = call.tensor(x, "x");
    return call.give_recorded(tenon::watch(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_unwatch(tn_tensor watched) {
  Call call("unwatch");
  try {
    const auto& watched_in = call.tensor(watched, "watched");
    tenon::unwatch(watched_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_gradients(tn_scope scope, tn_tensor loss, const tn_tensor* wrt, size_t count,
                      tn_tensor* gradients) {
  BlockingCall call("gradients");
  try {
    call.own(scope, History::kKeep);
    const auto& loss_in = call.tensor(loss, "loss");
    const auto wrt_in = call.tensors(wrt, count, "wrt");
    const auto gradients_out = checked::array(gradients, count, "gradients");
    auto results = tenon::gradients(call.work(), loss_in, wrt_in);
    call.give(results, {gradients_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(gradients, count);
    return call.error();
  }
}

tn_error tn_vjp(tn_scope scope, const tn_tensor* outputs, size_t output_count,
                const tn_tensor* cotangents, size_t cotangent_count, const tn_tensor* wrt,
                size_t wrt_count, tn_tensor* gradients) {
  BlockingCall call("vjp");
  try {
    call.own(scope, History::kKeep);
    const auto outputs_in = call.tensors(outputs, output_count, "outputs");
    const auto cotangents_in = call.tensors(cotangents, cotangent_count, "cotangents");
    const auto wrt_in = call.tensors(wrt, wrt_count, "wrt");
    const auto gradients_out = checked::array(gradients, wrt_count, "gradients");
    auto results = tenon::vjp(call.work(), outputs_in, cotangents_in, wrt_in);
    call.give(results, {gradients_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(gradients, wrt_count);
    return call.error();
  }
}

tn_error tn_jvp(tn_scope scope, const tn_tensor* outputs, size_t output_count, const tn_tensor* wrt,
                size_t wrt_count, const tn_tensor* tangents, size_t tangent_count,
                tn_tensor* derivatives) {
  BlockingCall call("jvp");
  try {
    call.own(scope, History::kKeep);
    const auto outputs_in = call.tensors(outputs, output_count, "outputs");
    const auto wrt_in = call.tensors(wrt, wrt_count, "wrt");
    const auto tangents_in = call.tensors(tangents, tangent_count, "tangents");
    const auto derivatives_out = checked::array(derivatives, output_count, "derivatives");
    auto results = tenon::jvp(call.work(), outputs_in, wrt_in, tangents_in);
    call.give(results, {derivatives_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(derivatives, output_count);
    return call.error();
  }
}

tn_tensor tn_jacobian(tn_scope scope, tn_tensor y, tn_tensor x) {
  BlockingCall call("jacobian");
  try {
    call.own(scope, History::kKeep);
    const auto& y_in = call.tensor(y, "y");
    const auto& x_in = call.tensor(x, "x");
    return call.give(tenon::jacobian(call.work(), y_in, x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_hessian(tn_scope scope, tn_tensor loss, tn_tensor x) {
  BlockingCall call("hessian");
  try {
    call.own(scope, History::kKeep);
    const auto& loss_in = call.tensor(loss, "loss");
    const auto& x_in = call.tensor(x, "x");
    return call.give(tenon::hessian(call.work(), loss_in, x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_stop_gradient(tn_scope scope, tn_tensor x) {
  Call call("stop_gradient");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(tenon::stop_gradient(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_detach(tn_scope scope, tn_tensor x) {
  Call call("detach");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(tenon::detach(x_in));
  } catch (...) {
    return call.owned_error();
  }
}
