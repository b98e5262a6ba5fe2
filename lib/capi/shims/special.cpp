// Special functions. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/special.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_lgamma(tn_scope scope, tn_tensor x) {
  Call call("lgamma");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::lgamma(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_digamma(tn_scope scope, tn_tensor x) {
  Call call("digamma");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::digamma(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_erfc(tn_scope scope, tn_tensor x) {
  Call call("erfc");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::erfc(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_erfinv(tn_scope scope, tn_tensor x) {
  Call call("erfinv");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::erfinv(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_i0(tn_scope scope, tn_tensor x) {
  Call call("i0");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::i0(x_in));
  } catch (...) {
    return call.owned_error();
  }
}
