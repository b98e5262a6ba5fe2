// Symbolic sizes. Generated from bindings/api; do not edit.
// clang-format off
#include "base/dims.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "graph/tensor.h"
#include "runtime/data_sizes.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_error tn_symbol(const char* name, int64_t* dim) {
  Call call("symbol");
  try {
    const auto name_in = checked::string(name, "name");
    const auto dim_out = checked::array(dim, 1, "dim");
    dim_out[0] = dims::symbol(name_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_dim_add(int64_t a, int64_t b, int64_t* dim) {
  Call call("dim_add");
  try {
    checked::dimension(a, "a");
    checked::dimension(b, "b");
    const auto dim_out = checked::array(dim, 1, "dim");
    dim_out[0] = dims::add(a, b);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_dim_sub(int64_t a, int64_t b, int64_t* dim) {
  Call call("dim_sub");
  try {
    checked::dimension(a, "a");
    checked::dimension(b, "b");
    const auto dim_out = checked::array(dim, 1, "dim");
    dim_out[0] = dims::sub(a, b);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_dim_mul(int64_t a, int64_t b, int64_t* dim) {
  Call call("dim_mul");
  try {
    checked::dimension(a, "a");
    checked::dimension(b, "b");
    const auto dim_out = checked::array(dim, 1, "dim");
    dim_out[0] = dims::mul(a, b);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_dim_floor_divide(int64_t a, int64_t b, int64_t* dim) {
  Call call("dim_floor_divide");
  try {
    checked::dimension(a, "a");
    checked::dimension(b, "b");
    const auto dim_out = checked::array(dim, 1, "dim");
    dim_out[0] = dims::floor_divide(a, b);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_dim_min(int64_t a, int64_t b, int64_t* dim) {
  Call call("dim_min");
  try {
    checked::dimension(a, "a");
    checked::dimension(b, "b");
    const auto dim_out = checked::array(dim, 1, "dim");
    dim_out[0] = dims::min(a, b);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_dim_max(int64_t a, int64_t b, int64_t* dim) {
  Call call("dim_max");
  try {
    checked::dimension(a, "a");
    checked::dimension(b, "b");
    const auto dim_out = checked::array(dim, 1, "dim");
    dim_out[0] = dims::max(a, b);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_tensor tn_dim_value(tn_scope scope, int64_t dim) {
  Call call("dim_value");
  try {
    call.own(scope);
    checked::dimension(dim, "dim");
    return call.give_recorded(tenon::dim_value(dim));
  } catch (...) {
    return call.owned_error();
  }
}

tn_text tn_dim_to_text(tn_scope scope, int64_t dim) {
  Call call("dim_to_text");
  try {
    call.own(scope, History::kKeep);
    checked::dimension(dim, "dim");
    return call.give(dims::to_string(dim));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_dynamic_truncate(tn_scope scope, tn_tensor x, tn_tensor size, int64_t axis) {
  BlockingCall call("dynamic_truncate");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& size_in = call.tensor(size, "size");
    checked::number(axis, "axis");
    return call.give(tenon::dynamic_truncate(call.work(), x_in, size_in, axis));
  } catch (...) {
    return call.owned_error();
  }
}
