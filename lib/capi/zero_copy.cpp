// The functions of bindings/api/zero_copy.toml. Those that are handed memory take charge of it
// before anything can fail, so that it is handed back exactly once.
#include "capi/call.h"
#include "capi/checked.h"
#include "io/borrow.h"
#include "io/dlpack.h"
#include "runtime/evaluate.h"
#include "runtime/host.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

namespace {

template <class Managed>
tn_tensor import_managed(const char* name, tn_scope scope, Managed* managed) {
  BlockingCall call(name);
  try {
    io::ManagedTensor managed_in(managed);
    call.own(scope);
    return call.give(io::from_dlpack(call.device(), managed_in));
  } catch (...) {
    return call.owned_error();
  }
}

}  // namespace

tn_tensor tn_wrap(tn_scope scope, tn_dtype dtype, const int64_t* shape, size_t rank,
                  const void* data, size_t bytes, uint64_t user, tn_destroy destroy) {
  BlockingCall call("wrap");
  try {
    Ref<Buffer> memory = io::borrow(data, bytes, {destroy, user});
    call.own(scope);
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::pointer(data, bytes, "data");
    return call.give(io::wrap(call.device(), dtype_in, shape_in, std::move(memory)));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_from_dlpack(tn_scope scope, DLManagedTensorVersioned* managed) {
  return import_managed("from_dlpack", scope, managed);
}

tn_tensor tn_from_dlpack_unversioned(tn_scope scope, DLManagedTensor* managed) {
  return import_managed("from_dlpack_unversioned", scope, managed);
}

tn_mapping tn_map(tn_tensor x) {
  BlockingCall call("map");
  try {
    const Tensor& x_in = call.tensor(x, "x");
    Ref<Buffer> buffer = on_host(call.work(), buffer_of(call.work(), x_in));
    return add_handle(nullptr, Mapping{std::move(buffer), byte_count(x_in.dtype(), x_in.shape())});
  } catch (...) {
    return call.error();
  }
}

const void* tn_mapping_data(tn_mapping mapping) {
  Call call("mapping_data");
  try {
    const auto& held = call.held<Mapping>(mapping, "mapping");
    return held.bytes > 0 ? held.buffer->data() : nullptr;
  } catch (...) {
    return nullptr;
  }
}

int64_t tn_mapping_bytes(tn_mapping mapping) {
  Call call("mapping_bytes");
  try {
    return call.held<Mapping>(mapping, "mapping").bytes;
  } catch (...) {
    return -1;
  }
}
