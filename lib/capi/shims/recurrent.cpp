// Recurrent layers. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "nn/recurrent.h"
#include "ops/enums.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_error tn_lstm(tn_scope scope, tn_tensor x, tn_tensor input_weight, tn_tensor hidden_weight,
                 tn_tensor input_bias, tn_tensor hidden_bias, tn_tensor hidden, tn_tensor cell,
                 tn_tensor lengths, int32_t reverse, tn_tensor* output, tn_tensor* last_hidden,
                 tn_tensor* last_cell) {
  Call call("lstm");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& input_weight_in = call.tensor(input_weight, "input_weight");
    const auto& hidden_weight_in = call.tensor(hidden_weight, "hidden_weight");
    const auto& input_bias_in = call.optional_tensor(input_bias, "input_bias");
    const auto& hidden_bias_in = call.optional_tensor(hidden_bias, "hidden_bias");
    const auto& hidden_in = call.optional_tensor(hidden, "hidden");
    const auto& cell_in = call.optional_tensor(cell, "cell");
    const auto& lengths_in = call.optional_tensor(lengths, "lengths");
    const auto output_out = checked::array(output, 1, "output");
    const auto last_hidden_out = checked::array(last_hidden, 1, "last_hidden");
    const auto last_cell_out = checked::array(last_cell, 1, "last_cell");
    auto results = nn::lstm(x_in, input_weight_in, hidden_weight_in, input_bias_in, hidden_bias_in,
                            hidden_in, cell_in, lengths_in, reverse != 0, call.choices());
    call.give_recorded(results, {output_out, last_hidden_out, last_cell_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(output, 1);
    call.fill_with_errors(last_hidden, 1);
    call.fill_with_errors(last_cell, 1);
    return call.error();
  }
}

tn_error tn_gru(tn_scope scope, tn_tensor x, tn_tensor input_weight, tn_tensor hidden_weight,
                tn_tensor input_bias, tn_tensor hidden_bias, tn_tensor hidden, tn_tensor lengths,
                int32_t reverse, tn_tensor* output, tn_tensor* last_hidden) {
  Call call("gru");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& input_weight_in = call.tensor(input_weight, "input_weight");
    const auto& hidden_weight_in = call.tensor(hidden_weight, "hidden_weight");
    const auto& input_bias_in = call.optional_tensor(input_bias, "input_bias");
    const auto& hidden_bias_in = call.optional_tensor(hidden_bias, "hidden_bias");
    const auto& hidden_in = call.optional_tensor(hidden, "hidden");
    const auto& lengths_in = call.optional_tensor(lengths, "lengths");
    const auto output_out = checked::array(output, 1, "output");
    const auto last_hidden_out = checked::array(last_hidden, 1, "last_hidden");
    auto results = nn::gru(x_in, input_weight_in, hidden_weight_in, input_bias_in, hidden_bias_in,
                           hidden_in, lengths_in, reverse != 0, call.choices());
    call.give_recorded(results, {output_out, last_hidden_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(output, 1);
    call.fill_with_errors(last_hidden, 1);
    return call.error();
  }
}

tn_error tn_rnn(tn_scope scope, tn_tensor x, tn_tensor input_weight, tn_tensor hidden_weight,
                tn_tensor input_bias, tn_tensor hidden_bias, tn_tensor hidden, tn_tensor lengths,
                int32_t reverse, tn_nonlinearity nonlinearity, tn_tensor* output,
                tn_tensor* last_hidden) {
  Call call("rnn");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& input_weight_in = call.tensor(input_weight, "input_weight");
    const auto& hidden_weight_in = call.tensor(hidden_weight, "hidden_weight");
    const auto& input_bias_in = call.optional_tensor(input_bias, "input_bias");
    const auto& hidden_bias_in = call.optional_tensor(hidden_bias, "hidden_bias");
    const auto& hidden_in = call.optional_tensor(hidden, "hidden");
    const auto& lengths_in = call.optional_tensor(lengths, "lengths");
    const auto nonlinearity_in = checked::constant<Nonlinearity>(nonlinearity, "nonlinearity");
    const auto output_out = checked::array(output, 1, "output");
    const auto last_hidden_out = checked::array(last_hidden, 1, "last_hidden");
    auto results = nn::rnn(x_in, input_weight_in, hidden_weight_in, input_bias_in, hidden_bias_in,
                           hidden_in, lengths_in, reverse != 0, nonlinearity_in, call.choices());
    call.give_recorded(results, {output_out, last_hidden_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(output, 1);
    call.fill_with_errors(last_hidden, 1);
    return call.error();
  }
}
