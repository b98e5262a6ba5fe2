// Zero copy. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "io/dlpack.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_error tn_to_dlpack(tn_tensor x, struct DLManagedTensorVersioned** managed) {
  BlockingCall call("to_dlpack");
  try {
    const auto& x_in = call.tensor(x, "x");
    const auto managed_out = checked::array(managed, 1, "managed");
    managed_out[0] = io::to_dlpack(call.work(), x_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_to_dlpack_unversioned(tn_tensor x, struct DLManagedTensor** managed) {
  BlockingCall call("to_dlpack_unversioned");
  try {
    const auto& x_in = call.tensor(x, "x");
    const auto managed_out = checked::array(managed, 1, "managed");
    managed_out[0] = io::to_dlpack_unversioned(call.work(), x_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}
