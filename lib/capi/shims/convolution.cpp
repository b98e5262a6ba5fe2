// Convolution. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/conv.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_conv(tn_scope scope, tn_tensor x, tn_tensor weight, tn_tensor bias,
                  const int64_t* stride, size_t stride_count, const int64_t* padding,
                  size_t padding_count, const int64_t* dilation, size_t dilation_count,
                  int64_t groups) {
  Call call("conv");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& weight_in = call.tensor(weight, "weight");
    const auto& bias_in = call.optional_tensor(bias, "bias");
    const auto stride_in = checked::per_axis(stride, stride_count, "stride");
    checked::numbers(stride_in, "stride");
    const auto padding_in = checked::per_axis(padding, padding_count, "padding");
    checked::numbers(padding_in, "padding");
    const auto dilation_in = checked::per_axis(dilation, dilation_count, "dilation");
    checked::numbers(dilation_in, "dilation");
    checked::number(groups, "groups");
    return call.give_recorded(ops::conv(x_in, weight_in, bias_in, stride_in, padding_in,
                                        dilation_in, groups, call.choices()));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_conv_transpose(tn_scope scope, tn_tensor x, tn_tensor weight, tn_tensor bias,
                            const int64_t* stride, size_t stride_count, const int64_t* padding,
                            size_t padding_count, const int64_t* dilation, size_t dilation_count,
                            int64_t groups, const int64_t* output_padding,
                            size_t output_padding_count) {
  Call call("conv_transpose");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& weight_in = call.tensor(weight, "weight");
    const auto& bias_in = call.optional_tensor(bias, "bias");
    const auto stride_in = checked::per_axis(stride, stride_count, "stride");
    checked::numbers(stride_in, "stride");
    const auto padding_in = checked::per_axis(padding, padding_count, "padding");
    checked::numbers(padding_in, "padding");
    const auto dilation_in = checked::per_axis(dilation, dilation_count, "dilation");
    checked::numbers(dilation_in, "dilation");
    checked::number(groups, "groups");
    const auto output_padding_in = checked::per_axis(output_padding, output_padding_count, "output_padding");
    checked::numbers(output_padding_in, "output_padding");
    return call.give_recorded(ops::conv_transpose(x_in, weight_in, bias_in, stride_in, padding_in,
                                                  dilation_in, groups, output_padding_in,
                                                  call.choices()));
  } catch (...) {
    return call.owned_error();
  }
}
