// Initialisers. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "nn/initialize.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_kaiming_uniform(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                             double gain, int32_t fan_out, tn_dtype dtype) {
  Call call("kaiming_uniform");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    checked::number(gain, "gain");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(nn::kaiming_uniform(key_in, shape_in, gain, fan_out != 0, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_kaiming_normal(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                            double gain, int32_t fan_out, tn_dtype dtype) {
  Call call("kaiming_normal");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    checked::number(gain, "gain");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(nn::kaiming_normal(key_in, shape_in, gain, fan_out != 0, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_xavier_uniform(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                            double gain, tn_dtype dtype) {
  Call call("xavier_uniform");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    checked::number(gain, "gain");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(nn::xavier_uniform(key_in, shape_in, gain, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_xavier_normal(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                           double gain, tn_dtype dtype) {
  Call call("xavier_normal");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    checked::number(gain, "gain");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(nn::xavier_normal(key_in, shape_in, gain, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_truncated_normal(tn_scope scope, tn_tensor key, const int64_t* shape, size_t rank,
                              double low, double high, tn_dtype dtype) {
  Call call("truncated_normal");
  try {
    const auto& key_in = call.own_and_tensor(scope, key, "key");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    checked::number(low, "low");
    checked::number(high, "high");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(nn::truncated_normal(key_in, shape_in, low, high, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}
