// Reductions. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/reduce.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_sum(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, int32_t keepdims) {
  Call call("sum");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::sum(x_in, axes_in, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_sum_all(tn_scope scope, tn_tensor x) {
  Call call("sum_all");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::sum_all(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_prod(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count,
                  int32_t keepdims) {
  Call call("prod");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::prod(x_in, axes_in, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_prod_all(tn_scope scope, tn_tensor x) {
  Call call("prod_all");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::prod_all(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_mean(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count,
                  int32_t keepdims) {
  Call call("mean");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::mean(x_in, axes_in, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_mean_all(tn_scope scope, tn_tensor x) {
  Call call("mean_all");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::mean_all(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_amax(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count,
                  int32_t keepdims) {
  Call call("amax");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::amax(x_in, axes_in, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_amax_all(tn_scope scope, tn_tensor x) {
  Call call("amax_all");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::amax_all(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_amin(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count,
                  int32_t keepdims) {
  Call call("amin");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::amin(x_in, axes_in, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_amin_all(tn_scope scope, tn_tensor x) {
  Call call("amin_all");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::amin_all(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_any(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, int32_t keepdims) {
  Call call("any");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::any(x_in, axes_in, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_any_all(tn_scope scope, tn_tensor x) {
  Call call("any_all");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::any_all(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_all(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, int32_t keepdims) {
  Call call("all");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::all(x_in, axes_in, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_all_all(tn_scope scope, tn_tensor x) {
  Call call("all_all");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::all_all(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_logsumexp(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count,
                       int32_t keepdims) {
  Call call("logsumexp");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::logsumexp(x_in, axes_in, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_var(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, double correction,
                 int32_t keepdims) {
  Call call("var");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    checked::number(correction, "correction");
    return call.give_recorded(ops::var(x_in, axes_in, correction, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_std(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, double correction,
                 int32_t keepdims) {
  Call call("std");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    checked::number(correction, "correction");
    return call.give_recorded(ops::std_dev(x_in, axes_in, correction, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_vector_norm(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count,
                         double order, int32_t keepdims) {
  Call call("vector_norm");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    checked::number(order, "order");
    return call.give_recorded(ops::vector_norm(x_in, axes_in, order, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_argmax(tn_scope scope, tn_tensor x, int64_t axis, int32_t keepdims) {
  Call call("argmax");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    return call.give_recorded(ops::argmax(x_in, axis, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_argmin(tn_scope scope, tn_tensor x, int64_t axis, int32_t keepdims) {
  Call call("argmin");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::number(axis, "axis");
    return call.give_recorded(ops::argmin(x_in, axis, keepdims != 0));
  } catch (...) {
    return call.owned_error();
  }
}
