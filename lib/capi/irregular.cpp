// The functions of generated families whose shims follow no pattern.
#include "capi/call.h"
#include "capi/checked.h"
#include "runtime/host.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

// The operand may belong to another device than the owner, so a call of its own holds it.
tn_tensor tn_copy_to(tn_scope scope, tn_tensor x) {
  BlockingCall call("copy_to");
  try {
    call.own(scope);
    Call source("copy_to");
    const Tensor& value = source.tensor(x, "x");
    if (scope == 0) call.any(x, "x");
    return call.give(copy_to(call.device(), source.device(), value));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_read(tn_scope scope, tn_tensor variable) {
  Call call("read");
  try {
    call.own(scope);
    call.variable(variable, "variable");
    return call.give(call.tensor(variable, "variable"));
  } catch (...) {
    return call.owned_error();
  }
}
