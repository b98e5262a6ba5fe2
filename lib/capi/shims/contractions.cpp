// Contractions. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "ops/contract.h"
#include "ops/integer_product.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_matmul(tn_scope scope, tn_tensor a, tn_tensor b) {
  Call call("matmul");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    return call.give_recorded(ops::matmul(a_in, b_in, call.choices()));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_integer_matmul(tn_scope scope, tn_tensor a, tn_tensor b, tn_tensor a_zero,
                            tn_tensor b_zero) {
  Call call("integer_matmul");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    const auto& a_zero_in = call.optional_tensor(a_zero, "a_zero");
    const auto& b_zero_in = call.optional_tensor(b_zero, "b_zero");
    return call.give_recorded(ops::integer_matmul(a_in, b_in, a_zero_in, b_zero_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_linear(tn_scope scope, tn_tensor x, tn_tensor weight, tn_tensor bias) {
  Call call("linear");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& weight_in = call.tensor(weight, "weight");
    const auto& bias_in = call.optional_tensor(bias, "bias");
    return call.give_recorded(ops::linear(x_in, weight_in, bias_in, call.choices()));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_dot_general(tn_scope scope, tn_tensor a, tn_tensor b, const int64_t* a_contracting,
                         size_t a_contracting_count, const int64_t* b_contracting,
                         size_t b_contracting_count, const int64_t* a_batch, size_t a_batch_count,
                         const int64_t* b_batch, size_t b_batch_count, int32_t conjugate_a,
                         int32_t conjugate_b) {
  Call call("dot_general");
  try {
    const auto& a_in = call.own_and_tensor(scope, a, "a");
    const auto& b_in = call.tensor(b, "b");
    const auto a_contracting_in = checked::per_axis(a_contracting, a_contracting_count, "a_contracting");
    checked::numbers(a_contracting_in, "a_contracting");
    const auto b_contracting_in = checked::per_axis(b_contracting, b_contracting_count, "b_contracting");
    checked::numbers(b_contracting_in, "b_contracting");
    const auto a_batch_in = checked::per_axis(a_batch, a_batch_count, "a_batch");
    checked::numbers(a_batch_in, "a_batch");
    const auto b_batch_in = checked::per_axis(b_batch, b_batch_count, "b_batch");
    checked::numbers(b_batch_in, "b_batch");
    return call.give_recorded(ops::dot_general(a_in, b_in, a_contracting_in, b_contracting_in,
                                               a_batch_in, b_batch_in, conjugate_a != 0,
                                               conjugate_b != 0, call.choices()));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_einsum(tn_scope scope, const tn_tensor* operands, size_t count, const char* equation) {
  Call call("einsum");
  try {
    call.own(scope);
    const auto operands_in = call.tensors(operands, count, "operands");
    const auto equation_in = checked::string(equation, "equation");
    return call.give_recorded(ops::einsum(operands_in, equation_in, call.choices()));
  } catch (...) {
    return call.owned_error();
  }
}
