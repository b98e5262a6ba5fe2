// Activations. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/activation.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_relu(tn_scope scope, tn_tensor x) {
  Call call("relu");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::relu(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_relu6(tn_scope scope, tn_tensor x) {
  Call call("relu6");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::relu6(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_leaky_relu(tn_scope scope, tn_tensor x, double negative_slope) {
  Call call("leaky_relu");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(negative_slope, "negative_slope");
    return call.give_recorded(ops::leaky_relu(x_in, negative_slope));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_elu(tn_scope scope, tn_tensor x, double alpha) {
  Call call("elu");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(alpha, "alpha");
    return call.give_recorded(ops::elu(x_in, alpha));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_selu(tn_scope scope, tn_tensor x) {
  Call call("selu");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::selu(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_celu(tn_scope scope, tn_tensor x, double alpha) {
  Call call("celu");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(alpha, "alpha");
    return call.give_recorded(ops::celu(x_in, alpha));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_gelu(tn_scope scope, tn_tensor x) {
  Call call("gelu");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::gelu(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_gelu_tanh(tn_scope scope, tn_tensor x) {
  Call call("gelu_tanh");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::gelu_tanh(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_sigmoid(tn_scope scope, tn_tensor x) {
  Call call("sigmoid");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::sigmoid(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_log_sigmoid(tn_scope scope, tn_tensor x) {
  Call call("log_sigmoid");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::log_sigmoid(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_silu(tn_scope scope, tn_tensor x) {
  Call call("silu");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::silu(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_mish(tn_scope scope, tn_tensor x) {
  Call call("mish");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::mish(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_softplus(tn_scope scope, tn_tensor x, double beta, double threshold) {
  Call call("softplus");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(beta, "beta");
    checked::number(threshold, "threshold");
    return call.give_recorded(ops::softplus(x_in, beta, threshold));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_softsign(tn_scope scope, tn_tensor x) {
  Call call("softsign");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::softsign(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_hardtanh(tn_scope scope, tn_tensor x, double min, double max) {
  Call call("hardtanh");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(min, "min");
    checked::number(max, "max");
    return call.give_recorded(ops::hardtanh(x_in, min, max));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_hardsigmoid(tn_scope scope, tn_tensor x) {
  Call call("hardsigmoid");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::hardsigmoid(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_hardswish(tn_scope scope, tn_tensor x) {
  Call call("hardswish");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::hardswish(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_softmax(tn_scope scope, tn_tensor x, int64_t axis) {
  Call call("softmax");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    return call.give_recorded(ops::softmax(x_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_log_softmax(tn_scope scope, tn_tensor x, int64_t axis) {
  Call call("log_softmax");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    return call.give_recorded(ops::log_softmax(x_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}
