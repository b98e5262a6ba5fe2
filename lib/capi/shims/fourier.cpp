// Fourier transforms. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/enums.h"
#include "ops/fft.h"
#include "ops/stft.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_fft(tn_scope scope, tn_tensor x, int64_t length, int64_t axis, tn_fft_norm norm) {
  Call call("fft");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::dimension(length, "length");
    checked::number(axis, "axis");
    const auto norm_in = checked::constant<FftNorm>(norm, "norm");
    return call.give_recorded(ops::fft(x_in, length, axis, norm_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_ifft(tn_scope scope, tn_tensor x, int64_t length, int64_t axis, tn_fft_norm norm) {
  Call call("ifft");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::dimension(length, "length");
    checked::number(axis, "axis");
    const auto norm_in = checked::constant<FftNorm>(norm, "norm");
    return call.give_recorded(ops::ifft(x_in, length, axis, norm_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_rfft(tn_scope scope, tn_tensor x, int64_t length, int64_t axis, tn_fft_norm norm) {
  Call call("rfft");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::dimension(length, "length");
    checked::number(axis, "axis");
    const auto norm_in = checked::constant<FftNorm>(norm, "norm");
    return call.give_recorded(ops::rfft(x_in, length, axis, norm_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_irfft(tn_scope scope, tn_tensor x, int64_t length, int64_t axis, tn_fft_norm norm) {
  Call call("irfft");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    checked::dimension(length, "length");
    checked::number(axis, "axis");
    const auto norm_in = checked::constant<FftNorm>(norm, "norm");
    return call.give_recorded(ops::irfft(x_in, length, axis, norm_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_fftn(tn_scope scope, tn_tensor x, const int64_t* axes, size_t axis_count,
                  const int64_t* lengths, size_t length_count, tn_fft_norm norm) {
  Call call("fftn");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, axis_count, "axes");
    checked::numbers(axes_in, "axes");
    const auto lengths_in = checked::per_axis(lengths, length_count, "lengths");
    checked::dimensions(lengths_in, "lengths");
    const auto norm_in = checked::constant<FftNorm>(norm, "norm");
    return call.give_recorded(ops::fftn(x_in, axes_in, lengths_in, norm_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_ifftn(tn_scope scope, tn_tensor x, const int64_t* axes, size_t axis_count,
                   const int64_t* lengths, size_t length_count, tn_fft_norm norm) {
  Call call("ifftn");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, axis_count, "axes");
    checked::numbers(axes_in, "axes");
    const auto lengths_in = checked::per_axis(lengths, length_count, "lengths");
    checked::dimensions(lengths_in, "lengths");
    const auto norm_in = checked::constant<FftNorm>(norm, "norm");
    return call.give_recorded(ops::ifftn(x_in, axes_in, lengths_in, norm_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_rfftn(tn_scope scope, tn_tensor x, const int64_t* axes, size_t axis_count,
                   const int64_t* lengths, size_t length_count, tn_fft_norm norm) {
  Call call("rfftn");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, axis_count, "axes");
    checked::numbers(axes_in, "axes");
    const auto lengths_in = checked::per_axis(lengths, length_count, "lengths");
    checked::dimensions(lengths_in, "lengths");
    const auto norm_in = checked::constant<FftNorm>(norm, "norm");
    return call.give_recorded(ops::rfftn(x_in, axes_in, lengths_in, norm_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_irfftn(tn_scope scope, tn_tensor x, const int64_t* axes, size_t axis_count,
                    const int64_t* lengths, size_t length_count, tn_fft_norm norm) {
  Call call("irfftn");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, axis_count, "axes");
    checked::numbers(axes_in, "axes");
    const auto lengths_in = checked::per_axis(lengths, length_count, "lengths");
    checked::dimensions(lengths_in, "lengths");
    const auto norm_in = checked::constant<FftNorm>(norm, "norm");
    return call.give_recorded(ops::irfftn(x_in, axes_in, lengths_in, norm_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_fftshift(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count) {
  Call call("fftshift");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::fftshift(x_in, axes_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_ifftshift(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count) {
  Call call("ifftshift");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    return call.give_recorded(ops::ifftshift(x_in, axes_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_fftfreq(tn_scope scope, int64_t length, double spacing, tn_dtype dtype) {
  Call call("fftfreq");
  try {
    call.own(scope);
    checked::dimension(length, "length");
    checked::number(spacing, "spacing");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::fftfreq(length, spacing, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_rfftfreq(tn_scope scope, int64_t length, double spacing, tn_dtype dtype) {
  Call call("rfftfreq");
  try {
    call.own(scope);
    checked::dimension(length, "length");
    checked::number(spacing, "spacing");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    return call.give_recorded(ops::rfftfreq(length, spacing, dtype_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_stft(tn_scope scope, tn_tensor x, tn_tensor window, int64_t length, int64_t hop,
                  int32_t center, int32_t normalized, int32_t onesided) {
  Call call("stft");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& window_in = call.optional_tensor(window, "window");
    checked::number(length, "length");
    checked::number(hop, "hop");
    return call.give_recorded(ops::stft(x_in, window_in, length, hop, center != 0, normalized != 0,
                                        onesided != 0));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_istft(tn_scope scope, tn_tensor x, tn_tensor window, int64_t length, int64_t hop,
                   int32_t center, int32_t normalized, int32_t onesided, int64_t samples) {
  Call call("istft");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& window_in = call.optional_tensor(window, "window");
    checked::number(length, "length");
    checked::number(hop, "hop");
    checked::dimension(samples, "samples");
    return call.give_recorded(ops::istft(x_in, window_in, length, hop, center != 0, normalized != 0,
                                         onesided != 0, samples));
  } catch (...) {
    return call.owned_error();
  }
}
