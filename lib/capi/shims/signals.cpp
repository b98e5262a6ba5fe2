// Windows and filter banks. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/enums.h"
#include "ops/signal.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_hann_window(tn_scope scope, int64_t length, int32_t periodic, tn_dtype dtype) {
  Call call("hann_window");
  try {
    call.own(scope);
    checked::dimension(length, "length");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::hann_window(length, periodic != 0, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_hamming_window(tn_scope scope, int64_t length, int32_t periodic, tn_dtype dtype) {
  Call call("hamming_window");
  try {
    call.own(scope);
    checked::dimension(length, "length");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::hamming_window(length, periodic != 0, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_blackman_window(tn_scope scope, int64_t length, int32_t periodic, tn_dtype dtype) {
  Call call("blackman_window");
  try {
    call.own(scope);
    checked::dimension(length, "length");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::blackman_window(length, periodic != 0, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_bartlett_window(tn_scope scope, int64_t length, int32_t periodic, tn_dtype dtype) {
  Call call("bartlett_window");
  try {
    call.own(scope);
    checked::dimension(length, "length");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::bartlett_window(length, periodic != 0, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_kaiser_window(tn_scope scope, int64_t length, int32_t periodic, double beta,
                           tn_dtype dtype) {
  Call call("kaiser_window");
  try {
    call.own(scope);
    checked::dimension(length, "length");
    checked::number(beta, "beta");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::kaiser_window(length, periodic != 0, beta, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_mel_filters(tn_scope scope, int64_t count, int64_t length, double sample_rate,
                         double low, double high, tn_mel_scale scale, int32_t normalized,
                         tn_dtype dtype) {
  Call call("mel_filters");
  try {
    call.own(scope);
    checked::dimension(count, "count");
    checked::dimension(length, "length");
    checked::number(sample_rate, "sample_rate");
    checked::number(low, "low");
    checked::number(high, "high");
    const auto scale_in = checked::constant<MelScale>(scale, "scale");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::mel_filters(count, length, sample_rate, low, high, scale_in,
                                               normalized != 0, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}
