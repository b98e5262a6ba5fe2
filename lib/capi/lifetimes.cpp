// The functions of bindings/api/lifetimes.toml, which work on handles themselves.
#include "capi/call.h"
#include "capi/checked.h"
#include "capi/devices.h"
#include "capi/permanent.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

uint32_t tn_version(void) { return TN_VERSION; }

tn_device tn_device_open(const char* name) {
  BlockingCall call("device_open");
  try {
    return add_device(open_device(checked::string(name, "name")));
  } catch (...) {
    return call.error();
  }
}

tn_scope tn_scope_open(tn_scope scope) {
  Call call("scope_open");
  try {
    call.own(scope);
    if (scope == 0) fail(Code::kInvalidHandle, "scope is 0, and must be a scope or a device");
    return add_handle(call.owner(), InnerScope());
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_scope_cancel(tn_scope scope) {
  Call call("scope_cancel");
  try {
    cancel(call.scope(scope, "scope"));
    call.device().backend().runs.wake_cancelled();
    call.device().variable_lock()->wake_cancelled();
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_handle tn_keep(tn_scope scope, tn_handle handle) {
  Call call("keep");
  try {
    call.own(scope);
    const Object& object = call.any(handle, "handle").object;
    if (is_scope(kind_of(object))) {
      fail(Code::kWrongKind, "handle is ", describe(kind_of(object)),
           ", which has only one handle");
    }
    return add_handle(call.owner(), object);
  } catch (...) {
    return call.owned_error();
  }
}

void tn_release(tn_handle handle) {
  Collection collection;
  release(handle);
}

void tn_release_later(tn_handle handle) { release_later(handle); }

tn_error tn_collect(tn_device device) {
  BlockingCall call("collect");
  try {
    call.device(device, "device");
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_kind tn_kind_of(tn_handle handle) {
  if (handle == 0) return TN_KIND_NONE;
  if (EntryRef entry{table::acquire(handle)}) return static_cast<tn_kind>(kind_of(entry->object));
  return find_permanent(handle) != nullptr ? TN_KIND_ERROR : -1;
}

tn_device tn_device_of(tn_handle handle) {
  EntryRef entry(table::acquire(handle));
  return entry ? entry->root->handle : 0;
}
