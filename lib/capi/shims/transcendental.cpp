// Roots, exponentials and trigonometry. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/elementwise.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_sqrt(tn_scope scope, tn_tensor x) {
  Call call("sqrt");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::sqrt(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_rsqrt(tn_scope scope, tn_tensor x) {
  Call call("rsqrt");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::rsqrt(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_hypot(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("hypot");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::hypot(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_exp(tn_scope scope, tn_tensor x) {
  Call call("exp");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::exp(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_exp2(tn_scope scope, tn_tensor x) {
  Call call("exp2");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::exp2(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_expm1(tn_scope scope, tn_tensor x) {
  Call call("expm1");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::expm1(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_log(tn_scope scope, tn_tensor x) {
  Call call("log");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::log(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_log2(tn_scope scope, tn_tensor x) {
  Call call("log2");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::log2(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_log10(tn_scope scope, tn_tensor x) {
  Call call("log10");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::log10(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_log1p(tn_scope scope, tn_tensor x) {
  Call call("log1p");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::log1p(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_logaddexp(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("logaddexp");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::logaddexp(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_sin(tn_scope scope, tn_tensor x) {
  Call call("sin");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::sin(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_cos(tn_scope scope, tn_tensor x) {
  Call call("cos");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::cos(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_tan(tn_scope scope, tn_tensor x) {
  Call call("tan");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::tan(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_asin(tn_scope scope, tn_tensor x) {
  Call call("asin");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::asin(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_acos(tn_scope scope, tn_tensor x) {
  Call call("acos");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::acos(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_atan(tn_scope scope, tn_tensor x) {
  Call call("atan");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::atan(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_sinh(tn_scope scope, tn_tensor x) {
  Call call("sinh");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::sinh(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_cosh(tn_scope scope, tn_tensor x) {
  Call call("cosh");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::cosh(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_tanh(tn_scope scope, tn_tensor x) {
  Call call("tanh");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::tanh(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_asinh(tn_scope scope, tn_tensor x) {
  Call call("asinh");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::asinh(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_acosh(tn_scope scope, tn_tensor x) {
  Call call("acosh");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::acosh(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_atanh(tn_scope scope, tn_tensor x) {
  Call call("atanh");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::atanh(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_atan2(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("atan2");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::atan2(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_erf(tn_scope scope, tn_tensor x) {
  Call call("erf");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::erf(x_in));
  } catch (...) {
    return call.owned_error();
  }
}
