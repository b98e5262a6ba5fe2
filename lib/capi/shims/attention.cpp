// Attention. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/attention.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_attention(tn_scope scope, tn_tensor query, tn_tensor key, tn_tensor value,
                       tn_tensor mask, tn_tensor valid_length, tn_tensor dropout_key,
                       int32_t causal, double scale, double dropout_probability) {
  Call call("attention");
  try {
    const auto& query_in = call.own_and_tensor(scope, query, "query");
    const auto& key_in = call.tensor(key, "key");
    const auto& value_in = call.tensor(value, "value");
    const auto& mask_in = call.optional_tensor(mask, "mask");
    const auto& valid_length_in = call.optional_tensor(valid_length, "valid_length");
    const auto& dropout_key_in = call.optional_tensor(dropout_key, "dropout_key");
    checked::number(scale, "scale");
    checked::number(dropout_probability, "dropout_probability");
    return call.give_recorded(ops::attention(query_in, key_in, value_in, mask_in, valid_length_in,
                                             dropout_key_in, causal != 0, scale,
                                             dropout_probability, call.choices()));
  } catch (...) {
    return call.owned_error();
  }
}
