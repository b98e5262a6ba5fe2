// Settings and counters. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/adapters.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_error tn_clear_cache(tn_device device, tn_cache cache) {
  BlockingCall call("clear_cache");
  try {
    Device& device_in = call.device(device, "device");
    const auto cache_in = checked::constant<Cache>(cache, 2, "cache");
    capi::clear_cache(device_in, cache_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_trim(tn_device device) {
  BlockingCall call("trim");
  try {
    Device& device_in = call.device(device, "device");
    capi::trim(device_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_synchronize(tn_device device) {
  BlockingCall call("synchronize");
  try {
    Device& device_in = call.device(device, "device");
    capi::synchronize(device_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}
