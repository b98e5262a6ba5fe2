// Arithmetic. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/elementwise.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_cast(tn_scope scope, tn_tensor x, tn_dtype dtype) {
  Call call("cast");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::cast(x_in, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_add(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("add");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::add(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_sub(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("sub");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::sub(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_mul(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("mul");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::mul(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_div(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("div");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::div(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_floor_divide(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("floor_divide");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::floor_divide(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_remainder(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("remainder");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::remainder(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_fmod(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("fmod");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::fmod(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_pow(tn_scope scope, tn_tensor base, tn_tensor exponent) {
  Call call("pow");
  try {
    const auto& base_in = call.own_and_tensor(scope, base, "base");
    const auto& exponent_in = call.tensor(exponent, "exponent");
    return call.give_recorded(ops::pow(base_in, exponent_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_neg(tn_scope scope, tn_tensor x) {
  Call call("neg");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::neg(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_abs(tn_scope scope, tn_tensor x) {
  Call call("abs");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::abs(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_sign(tn_scope scope, tn_tensor x) {
  Call call("sign");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::sign(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_copysign(tn_scope scope, tn_tensor magnitude, tn_tensor sign) {
  Call call("copysign");
  try {
    const auto& magnitude_in = call.own_and_tensor(scope, magnitude, "magnitude");
    const auto& sign_in = call.tensor(sign, "sign");
    return call.give_recorded(ops::copysign(magnitude_in, sign_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_square(tn_scope scope, tn_tensor x) {
  Call call("square");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::square(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_reciprocal(tn_scope scope, tn_tensor x) {
  Call call("reciprocal");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::reciprocal(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_maximum(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("maximum");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::maximum(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_minimum(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("minimum");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::minimum(a_in, b_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_clamp(tn_scope scope, tn_tensor x, tn_tensor min, tn_tensor max) {
  Call call("clamp");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& min_in = call.optional_tensor(min, "min");
    const auto& max_in = call.optional_tensor(max, "max");
    return call.give_recorded(ops::clamp(x_in, min_in, max_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_lerp(tn_scope scope, tn_tensor start, tn_tensor end, tn_tensor weight) {
  Call call("lerp");
  try {
    const auto& start_in = call.own_and_tensor(scope, start, "start");
    const auto& end_in = call.tensor(end, "end");
    const auto& weight_in = call.tensor(weight, "weight");
    return call.give_recorded(ops::lerp(start_in, end_in, weight_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_floor(tn_scope scope, tn_tensor x) {
  Call call("floor");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::floor(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_ceil(tn_scope scope, tn_tensor x) {
  Call call("ceil");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::ceil(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_round(tn_scope scope, tn_tensor x) {
  Call call("round");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::round(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_trunc(tn_scope scope, tn_tensor x) {
  Call call("trunc");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::trunc(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_complex(tn_scope scope, tn_tensor real, tn_tensor imag) {
  Call call("complex");
  try {
    const auto& real_in = call.own_and_tensor(scope, real, "real");
    const auto& imag_in = call.tensor(imag, "imag");
    return call.give_recorded(ops::complex(real_in, imag_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_real(tn_scope scope, tn_tensor x) {
  Call call("real");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::real(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_imag(tn_scope scope, tn_tensor x) {
  Call call("imag");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::imag(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_conj(tn_scope scope, tn_tensor x) {
  Call call("conj");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::conj(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_angle(tn_scope scope, tn_tensor x) {
  Call call("angle");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::angle(x_in));
  } catch (...) {
    return call.owned_error();
  }
}
