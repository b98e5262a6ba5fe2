// Quantised weights. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "io/quantize.h"
#include "ops/quantized.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_quantize(tn_scope scope, tn_tensor weight, tn_block_format format) {
  BlockingCall call("quantize");
  try {
    const auto& weight_in = call.own_and_tensor(scope, weight, "weight");
    const auto format_in = checked::constant<BlockFormat>(format, "format");
    return call.give(io::quantize(call.work(), weight_in, format_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_dequantize(tn_scope scope, tn_tensor x) {
  Call call("dequantize");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give_recorded(ops::dequantize(x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_block_format tn_block_format_of(tn_tensor x) {
  Call call("block_format_of");
  try {
    const auto& x_in = call.tensor(x, "x");
    return static_cast<tn_block_format>(ops::block_format_of(x_in));
  } catch (...) {
    return -1;
  }
}
