// Settings and counters. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/adapters.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "capi/devices.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

int64_t tn_cuda_device_count(void) {
  BlockingCall call("cuda_device_count");
  try {
    return static_cast<int64_t>(capi::cuda_device_count());
  } catch (...) {
    return -1;
  }
}

tn_text tn_device_name(tn_scope scope, tn_device device) {
  Call call("device_name");
  try {
    call.own(scope, History::kKeep);
    auto& device_in = call.device(device, "device");
    return call.give(capi::device_name(device_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_text tn_device_description(tn_scope scope, tn_device device) {
  Call call("device_description");
  try {
    call.own(scope, History::kKeep);
    auto& device_in = call.device(device, "device");
    return call.give(capi::device_description(device_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_set_option(tn_scope scope, tn_option option, int64_t value) {
  BlockingCall call("set_option");
  try {
    auto& scope_in = call.scope(scope, "scope");
    const auto option_in = checked::constant<Option>(option, "option");
    checked::number(value, "value");
    capi::set_option(scope_in, option_in, value);
    return 0;
  } catch (...) {
    return call.error();
  }
}

int64_t tn_get_option(tn_scope scope, tn_option option) {
  Call call("get_option");
  try {
    auto& scope_in = call.scope(scope, "scope");
    const auto option_in = checked::constant<Option>(option, "option");
    return static_cast<int64_t>(capi::get_option(scope_in, option_in));
  } catch (...) {
    return -1;
  }
}

int64_t tn_get_stat(tn_device device, tn_stat stat) {
  Call call("get_stat");
  try {
    auto& device_in = call.device(device, "device");
    const auto stat_in = checked::constant<Stat>(stat, "stat");
    return static_cast<int64_t>(capi::get_stat(device_in, stat_in));
  } catch (...) {
    return -1;
  }
}

tn_error tn_clear_cache(tn_device device, tn_cache cache) {
  BlockingCall call("clear_cache");
  try {
    auto& device_in = call.device(device, "device");
    const auto cache_in = checked::constant<Cache>(cache, "cache");
    capi::clear_cache(device_in, cache_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_set_cache_folder(tn_device device, const char* folder) {
  BlockingCall call("set_cache_folder");
  try {
    auto& device_in = call.device(device, "device");
    const auto folder_in = checked::string(folder, "folder");
    capi::set_cache_folder(device_in, folder_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_trim(tn_device device) {
  BlockingCall call("trim");
  try {
    auto& device_in = call.device(device, "device");
    capi::trim(device_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_synchronize(tn_device device) {
  BlockingCall call("synchronize");
  try {
    auto& device_in = call.device(device, "device");
    capi::synchronize(device_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}
