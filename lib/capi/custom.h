// The C++ side of custom ops: a family's handle, and the accessors of a callback's call.
#pragma once

#include "capi/table.h"
#include "graph/custom.h"

namespace tenon::capi {

struct Custom {
  Tensor token;
  Handle device;
  uint64_t user;
};

void custom_set(const Custom& custom, Role role, void (*callback)(uint64_t user, Handle call));
void custom_set_ordered(const Custom& custom, bool ordered);
void custom_set_reentrant(const Custom& custom, bool reentrant);

inline Role call_role(const CustomCall& call) { return call.role; }
inline Occasion call_occasion(const CustomCall& call) { return call.occasion; }
size_t call_input_count(CustomCall& call);
size_t call_output_count(CustomCall& call);
Tensor call_input(CustomCall& call, int64_t index);
Tensor call_output(CustomCall& call, int64_t index);
const void* call_payload(CustomCall& call);
size_t call_payload_bytes(CustomCall& call);
void call_set_output_type(CustomCall& call, int64_t index, DType dtype, IntSpan shape);
const void* call_input_data(CustomCall& call, int64_t index);
void* call_output_data(CustomCall& call, int64_t index);
uint64_t call_state(CustomCall& call);
Tensor call_upstream(CustomCall& call, int64_t index);
bool call_needs_gradient(CustomCall& call, int64_t index);
void call_set_gradient(CustomCall& call, int64_t index, const Tensor& gradient);
void call_join(CustomCall& call);

}  // namespace tenon::capi
