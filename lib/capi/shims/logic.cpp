// Comparisons and logic. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/elementwise.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_eq(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("eq");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::eq(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_ne(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("ne");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::ne(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_lt(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("lt");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::lt(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_le(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("le");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::le(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_gt(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("gt");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::gt(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_ge(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("ge");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::ge(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_where(tn_scope scope, tn_tensor condition, tn_tensor a, tn_tensor b) {
  Call call("where");
  try {
    const auto& condition_in = call.own_and_tensor(scope, condition, "condition");
    const auto& a_in = call.tensor(a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::where(condition_in, a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_isnan(tn_scope scope, tn_tensor x) {
  Call call("isnan");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::isnan(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_isinf(tn_scope scope, tn_tensor x) {
  Call call("isinf");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::isinf(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_isfinite(tn_scope scope, tn_tensor x) {
  Call call("isfinite");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::isfinite(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_signbit(tn_scope scope, tn_tensor x) {
  Call call("signbit");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::signbit(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_logical_not(tn_scope scope, tn_tensor x) {
  Call call("logical_not");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::logical_not(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_logical_and(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("logical_and");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::logical_and(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_logical_or(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("logical_or");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::logical_or(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_logical_xor(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("logical_xor");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::logical_xor(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_bitwise_not(tn_scope scope, tn_tensor x) {
  Call call("bitwise_not");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::bitwise_not(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_bitwise_and(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("bitwise_and");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::bitwise_and(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_bitwise_or(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("bitwise_or");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::bitwise_or(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_bitwise_xor(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("bitwise_xor");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::bitwise_xor(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_bitwise_left_shift(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("bitwise_left_shift");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::bitwise_left_shift(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_bitwise_right_shift(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("bitwise_right_shift");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::bitwise_right_shift(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}
