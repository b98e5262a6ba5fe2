// Seeing what runs. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/adapters.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "runtime/inspect.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_text tn_explain(tn_scope scope, const tn_tensor* tensors, size_t count, tn_plan_format format) {
  BlockingCall call("explain");
  try {
    call.own(scope, History::kKeep);
    const auto tensors_in = call.tensors(tensors, count, "tensors");
    const auto format_in = checked::constant<PlanFormat>(format, "format");
    return call.give(tenon::explain(call.work(), tensors_in, format_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_text tn_program_explain(tn_scope scope, tn_program program, const tn_tensor* inputs,
                           size_t input_count, tn_plan_format format) {
  BlockingCall call("program_explain");
  try {
    call.own(scope, History::kKeep);
    auto& program_in = call.object<Runnable>(program, "program");
    const auto inputs_in = call.tensors(inputs, input_count, "inputs");
    const auto format_in = checked::constant<PlanFormat>(format, "format");
    return call.give(tenon::explain_program(call.work(), program_in, inputs_in, format_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_text tn_profile(tn_scope scope, tn_device device, tn_profile_format format) {
  Call call("profile");
  try {
    call.own(scope, History::kKeep);
    auto& device_in = call.device(device, "device");
    const auto format_in = checked::constant<ProfileFormat>(format, "format");
    return call.give(capi::profile(device_in, format_in));
  } catch (...) {
    return call.owned_error();
  }
}
