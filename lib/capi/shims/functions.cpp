// Functions, loops and branches. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/adapters.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_function tn_function_new(tn_scope scope, const tn_tensor* inputs, size_t input_count,
                            const tn_tensor* results, size_t result_count, tn_updates updates) {
  BlockingCall call("function_new");
  try {
    call.own(scope, History::kKeep);
    const auto inputs_in = call.tensors(inputs, input_count, "inputs");
    const auto results_in = call.tensors(results, result_count, "results");
    auto* updates_in = call.optional_object<Updates>(updates, "updates");
    return call.give(capi::function_new(call.work(), inputs_in, results_in, updates_in));
  } catch (...) {
    return call.owned_error();
  }
}

int64_t tn_function_input_count(tn_function function) {
  Call call("function_input_count");
  try {
    auto& function_in = call.object<Callable>(function, "function");
    return static_cast<int64_t>(capi::function_input_count(function_in));
  } catch (...) {
    return -1;
  }
}

int64_t tn_function_output_count(tn_function function) {
  Call call("function_output_count");
  try {
    auto& function_in = call.object<Callable>(function, "function");
    return static_cast<int64_t>(capi::function_output_count(function_in));
  } catch (...) {
    return -1;
  }
}
