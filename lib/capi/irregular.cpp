// The functions of generated families whose shims follow no pattern.
#include "capi/call.h"
#include "capi/checked.h"
#include "io/store.h"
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
    Work reading(source.device());
    reading.cancellation = call.work().cancellation;
    return call.give(copy_to(call.device(), reading, value));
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

// Every other function takes a variable's read in its place.
tn_error tn_store_put(tn_store store, const char* name, tn_tensor x) {
  Call call("store_put");
  try {
    auto& store_in = call.object<io::Store>(store, "store");
    const auto name_in = checked::string(name, "name");
    if (const auto* variable = std::get_if<Ref<Variable>>(&call.any(x, "x").object)) {
      io::store_put_variable(store_in, name_in, *variable);
    } else {
      io::store_put(store_in, name_in, call.tensor(x, "x"));
    }
    return 0;
  } catch (...) {
    return call.error();
  }
}
