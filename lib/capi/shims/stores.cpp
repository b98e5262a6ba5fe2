// Stores and files. Generated from bindings/api; do not edit.
// clang-format off
#include "capi/call.h"
#include "capi/checked.h"
#include "io/checkpoint.h"
#include "io/gguf.h"
#include "io/npy.h"
#include "io/safetensors.h"
#include "io/store.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_store tn_store_new(tn_scope scope) {
  Call call("store_new");
  try {
    call.own(scope, History::kKeep);
    return call.give(io::store_new());
  } catch (...) {
    return call.owned_error();
  }
}

tn_store tn_store_load(tn_scope scope, const char* path) {
  BlockingCall call("store_load");
  try {
    call.own(scope, History::kKeep);
    const auto path_in = checked::string(path, "path");
    return call.give(io::store_load(call.work(), path_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_store tn_store_load_memory(tn_scope scope, const void* data, size_t bytes) {
  BlockingCall call("store_load_memory");
  try {
    call.own(scope, History::kKeep);
    checked::pointer(data, bytes, "data");
    return call.give(io::store_load_memory(call.work(), data, bytes));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_store_save(tn_store store, const char* path) {
  BlockingCall call("store_save");
  try {
    auto& store_in = call.object<io::Store>(store, "store");
    const auto path_in = checked::string(path, "path");
    io::store_save(call.work(), store_in, path_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_store_save_gguf(tn_store store, const char* path) {
  BlockingCall call("store_save_gguf");
  try {
    auto& store_in = call.object<io::Store>(store, "store");
    const auto path_in = checked::string(path, "path");
    io::store_save_gguf(call.work(), store_in, path_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_store_put_variable(tn_store store, const char* name, tn_tensor variable) {
  Call call("store_put_variable");
  try {
    auto& store_in = call.object<io::Store>(store, "store");
    const auto name_in = checked::string(name, "name");
    const auto& variable_in = call.variable(variable, "variable");
    io::store_put_variable(store_in, name_in, variable_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_tensor tn_store_get(tn_scope scope, tn_store store, const char* name) {
  Call call("store_get");
  try {
    call.own(scope);
    auto& store_in = call.object<io::Store>(store, "store");
    const auto name_in = checked::string(name, "name");
    return call.give_recorded(io::store_get(store_in, name_in));
  } catch (...) {
    return call.owned_error();
  }
}

int32_t tn_store_has(tn_store store, const char* name) {
  Call call("store_has");
  try {
    auto& store_in = call.object<io::Store>(store, "store");
    const auto name_in = checked::string(name, "name");
    return static_cast<int32_t>(io::store_has(store_in, name_in));
  } catch (...) {
    return -1;
  }
}

int32_t tn_store_has_variable(tn_store store, const char* name) {
  Call call("store_has_variable");
  try {
    auto& store_in = call.object<io::Store>(store, "store");
    const auto name_in = checked::string(name, "name");
    return static_cast<int32_t>(io::store_has_variable(store_in, name_in));
  } catch (...) {
    return -1;
  }
}

int64_t tn_store_count(tn_store store) {
  Call call("store_count");
  try {
    auto& store_in = call.object<io::Store>(store, "store");
    return static_cast<int64_t>(io::store_count(store_in));
  } catch (...) {
    return -1;
  }
}

tn_text tn_store_name(tn_scope scope, tn_store store, int64_t index) {
  Call call("store_name");
  try {
    call.own(scope, History::kKeep);
    auto& store_in = call.object<io::Store>(store, "store");
    checked::number(index, "index");
    return call.give(io::store_name(store_in, index));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_store_merge(tn_store store, tn_store other, const char* prefix) {
  Call call("store_merge");
  try {
    auto& store_in = call.object<io::Store>(store, "store");
    auto& other_in = call.object<io::Store>(other, "other");
    const auto prefix_in = checked::string(prefix, "prefix");
    io::store_merge(store_in, other_in, prefix_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_store_restore(tn_store store, tn_store checkpoint) {
  BlockingCall call("store_restore");
  try {
    auto& store_in = call.object<io::Store>(store, "store");
    auto& checkpoint_in = call.object<io::Store>(checkpoint, "checkpoint");
    io::store_restore(call.work(), store_in, checkpoint_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_store_set_metadata(tn_store store, const char* key, const char* value) {
  Call call("store_set_metadata");
  try {
    auto& store_in = call.object<io::Store>(store, "store");
    const auto key_in = checked::string(key, "key");
    const auto value_in = checked::string(value, "value");
    io::store_set_metadata(store_in, key_in, value_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_error tn_store_set_typed_metadata(tn_store store, const char* key, const char* value,
                                     const char* value_type) {
  Call call("store_set_typed_metadata");
  try {
    auto& store_in = call.object<io::Store>(store, "store");
    const auto key_in = checked::string(key, "key");
    const auto value_in = checked::string(value, "value");
    const auto value_type_in = checked::string(value_type, "value_type");
    io::store_set_typed_metadata(store_in, key_in, value_in, value_type_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_text tn_store_metadata_type(tn_scope scope, tn_store store, const char* key) {
  Call call("store_metadata_type");
  try {
    call.own(scope, History::kKeep);
    auto& store_in = call.object<io::Store>(store, "store");
    const auto key_in = checked::string(key, "key");
    return call.give(io::store_metadata_type(store_in, key_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_text tn_store_metadata(tn_scope scope, tn_store store, const char* key) {
  Call call("store_metadata");
  try {
    call.own(scope, History::kKeep);
    auto& store_in = call.object<io::Store>(store, "store");
    const auto key_in = checked::string(key, "key");
    return call.give(io::store_metadata(store_in, key_in));
  } catch (...) {
    return call.owned_error();
  }
}

int64_t tn_store_metadata_count(tn_store store) {
  Call call("store_metadata_count");
  try {
    auto& store_in = call.object<io::Store>(store, "store");
    return static_cast<int64_t>(io::store_metadata_count(store_in));
  } catch (...) {
    return -1;
  }
}

tn_text tn_store_metadata_key(tn_scope scope, tn_store store, int64_t index) {
  Call call("store_metadata_key");
  try {
    call.own(scope, History::kKeep);
    auto& store_in = call.object<io::Store>(store, "store");
    checked::number(index, "index");
    return call.give(io::store_metadata_key(store_in, index));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_npy_load(tn_scope scope, const char* path) {
  BlockingCall call("npy_load");
  try {
    call.own(scope);
    const auto path_in = checked::string(path, "path");
    return call.give(io::npy_load(call.work(), path_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_npy_save(tn_tensor x, const char* path) {
  BlockingCall call("npy_save");
  try {
    const auto& x_in = call.tensor(x, "x");
    const auto path_in = checked::string(path, "path");
    io::npy_save(call.work(), x_in, path_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}
