// Custom ops. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "capi/custom.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_error tn_custom_set(tn_custom family, tn_role role, tn_callback callback) {
  Call call("custom_set");
  try {
    auto& family_in = call.object<capi::Custom>(family, "family");
    const auto role_in = checked::constant<Role>(role, "role");
    capi::custom_set(family_in, role_in, callback);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_custom_set_ordered(tn_custom family, int32_t ordered) {
  Call call("custom_set_ordered");
  try {
    auto& family_in = call.object<capi::Custom>(family, "family");
    capi::custom_set_ordered(family_in, ordered != 0);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_custom_set_reentrant(tn_custom family, int32_t reentrant) {
  Call call("custom_set_reentrant");
  try {
    auto& family_in = call.object<capi::Custom>(family, "family");
    capi::custom_set_reentrant(family_in, reentrant != 0);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_role tn_call_role(tn_call call_handle) {
  Call call("call_role");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    return static_cast<tn_role>(capi::call_role(call_in));
  } catch (...) {
    return -1;
  }
}

tn_occasion tn_call_occasion(tn_call call_handle) {
  Call call("call_occasion");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    return static_cast<tn_occasion>(capi::call_occasion(call_in));
  } catch (...) {
    return -1;
  }
}

int64_t tn_call_input_count(tn_call call_handle) {
  Call call("call_input_count");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    return static_cast<int64_t>(capi::call_input_count(call_in));
  } catch (...) {
    return -1;
  }
}

int64_t tn_call_output_count(tn_call call_handle) {
  Call call("call_output_count");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    return static_cast<int64_t>(capi::call_output_count(call_in));
  } catch (...) {
    return -1;
  }
}

tn_tensor tn_call_input(tn_scope scope, tn_call call_handle, int64_t index) {
  Call call("call_input");
  try {
    call.own(scope);
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    checked::number(index, "index");
    return call.give_recorded(capi::call_input(call_in, index));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_call_output(tn_scope scope, tn_call call_handle, int64_t index) {
  Call call("call_output");
  try {
    call.own(scope);
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    checked::number(index, "index");
    return call.give_recorded(capi::call_output(call_in, index));
  } catch (...) {
    return call.owned_error();
  }
}

const void* tn_call_payload(tn_call call_handle) {
  Call call("call_payload");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    return static_cast<const void*>(capi::call_payload(call_in));
  } catch (...) {
    return nullptr;
  }
}

int64_t tn_call_payload_bytes(tn_call call_handle) {
  Call call("call_payload_bytes");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    return static_cast<int64_t>(capi::call_payload_bytes(call_in));
  } catch (...) {
    return -1;
  }
}

tn_error tn_call_set_output_type(tn_call call_handle, int64_t index, tn_dtype dtype,
                                 const int64_t* shape, size_t rank) {
  Call call("call_set_output_type");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    checked::number(index, "index");
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    capi::call_set_output_type(call_in, index, dtype_in, shape_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

const void* tn_call_input_data(tn_call call_handle, int64_t index) {
  Call call("call_input_data");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    checked::number(index, "index");
    return static_cast<const void*>(capi::call_input_data(call_in, index));
  } catch (...) {
    return nullptr;
  }
}

void* tn_call_output_data(tn_call call_handle, int64_t index) {
  Call call("call_output_data");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    checked::number(index, "index");
    return static_cast<void*>(capi::call_output_data(call_in, index));
  } catch (...) {
    return nullptr;
  }
}

uint64_t tn_call_state(tn_call call_handle) {
  Call call("call_state");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    return static_cast<uint64_t>(capi::call_state(call_in));
  } catch (...) {
    return -1;
  }
}

tn_tensor tn_call_upstream(tn_scope scope, tn_call call_handle, int64_t index) {
  Call call("call_upstream");
  try {
    call.own(scope);
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    checked::number(index, "index");
    return call.give_recorded(capi::call_upstream(call_in, index));
  } catch (...) {
    return call.owned_error();
  }
}

int32_t tn_call_needs_gradient(tn_call call_handle, int64_t index) {
  Call call("call_needs_gradient");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    checked::number(index, "index");
    return static_cast<int32_t>(capi::call_needs_gradient(call_in, index));
  } catch (...) {
    return -1;
  }
}

tn_error tn_call_set_gradient(tn_call call_handle, int64_t index, tn_tensor gradient) {
  Call call("call_set_gradient");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    checked::number(index, "index");
    const auto& gradient_in = call.tensor(gradient, "gradient");
    capi::call_set_gradient(call_in, index, gradient_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_call_join(tn_call call_handle) {
  Call call("call_join");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    capi::call_join(call_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}
