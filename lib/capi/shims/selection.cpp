// Selection by value. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "runtime/selection.h"
#include "runtime/unique.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_tensor tn_nonzero(tn_scope scope, tn_tensor x) {
  BlockingCall call("nonzero");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    return call.give(ops::nonzero(call.work(), x_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_masked_select(tn_scope scope, tn_tensor x, tn_tensor mask) {
  BlockingCall call("masked_select");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto& mask_in = call.tensor(mask, "mask");
    return call.give(ops::masked_select(call.work(), x_in, mask_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_unique(tn_scope scope, tn_tensor x, const int64_t* axes, size_t count, int32_t sorted,
                   tn_tensor* values, tn_tensor* inverse, tn_tensor* counts) {
  BlockingCall call("unique");
  try {
    const auto& x_in = call.own_and_tensor(scope, x, "x");
    const auto axes_in = checked::per_axis(axes, count, "axes");
    checked::numbers(axes_in, "axes");
    const auto values_out = checked::array(values, 1, "values");
    const auto inverse_out = checked::array(inverse, 1, "inverse");
    const auto counts_out = checked::array(counts, 1, "counts");
    auto results = ops::unique(call.work(), x_in, axes_in, sorted != 0);
    call.give(results, {values_out, inverse_out, counts_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(values, 1);
    call.fill_with_errors(inverse, 1);
    call.fill_with_errors(counts, 1);
    return call.error();
  }
}
