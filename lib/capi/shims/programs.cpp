// Updates and programs. Generated from bindings/api; do not edit.
// clang-format off
#include "base/enums.h"
#include "capi/adapters.h"
#include "capi/call.h"
#include "capi/checked.h"
#include "capi/programs.h"
#include "onnx/model.h"
#include "onnx/save/save.h"
#include "onnx/training.h"
#include "runtime/updates.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

tn_updates tn_updates_new(tn_scope scope) {
  Call call("updates_new");
  try {
    call.own(scope, History::kKeep);
    return call.give(capi::updates_new());
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_updates_add(tn_updates updates, tn_tensor variable, tn_tensor value) {
  Call call("updates_add");
  try {
    auto& updates_in = call.object<Updates>(updates, "updates");
    const auto& variable_in = call.variable(variable, "variable");
    const auto& value_in = call.tensor(value, "value");
    capi::updates_add(updates_in, variable_in, value_in);
    return 0;
  } catch (...) {
    call.poison(updates);
    return call.error();
  }
}

tn_error tn_apply(tn_updates updates, const tn_tensor* also, size_t count) {
  BlockingCall call("apply");
  try {
    auto& updates_in = call.object<Updates>(updates, "updates");
    const auto also_in = call.tensors(also, count, "also");
    tenon::apply(call.work(), updates_in, also_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_tensor tn_placeholder(tn_scope scope, tn_dtype dtype, const int64_t* shape, size_t rank) {
  Call call("placeholder");
  try {
    call.own(scope);
    const auto dtype_in = checked::constant<DType>(dtype, "dtype");
    const auto shape_in = checked::per_axis(shape, rank, "shape");
    checked::dimensions(shape_in, "shape");
    return call.give_recorded(capi::placeholder(dtype_in, shape_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_program tn_compile(tn_scope scope, const tn_tensor* inputs, size_t input_count,
                      const tn_tensor* outputs, size_t output_count, tn_updates updates) {
  BlockingCall call("compile");
  try {
    call.own(scope, History::kKeep);
    const auto inputs_in = call.tensors(inputs, input_count, "inputs");
    const auto outputs_in = call.tensors(outputs, output_count, "outputs");
    auto* updates_in = call.optional_object<Updates>(updates, "updates");
    return call.give(capi::compile(call.work(), inputs_in, outputs_in, updates_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_program tn_program_load(tn_scope scope, const char* path) {
  BlockingCall call("program_load");
  try {
    call.own(scope, History::kKeep);
    const auto path_in = checked::string(path, "path");
    return call.give(onnx::load(call.work(), path_in, call.choices()));
  } catch (...) {
    return call.owned_error();
  }
}

tn_program tn_program_load_memory(tn_scope scope, const void* data, size_t bytes) {
  BlockingCall call("program_load_memory");
  try {
    call.own(scope, History::kKeep);
    checked::pointer(data, bytes, "data");
    return call.give(onnx::load_memory(call.work(), data, bytes, call.choices()));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_program_save(tn_program program, const char* path) {
  BlockingCall call("program_save");
  try {
    auto& program_in = call.object<Runnable>(program, "program");
    const auto path_in = checked::string(path, "path");
    onnx::save(call.work(), program_in, path_in);
    return 0;
  } catch (...) {
    return call.error();
  }
}

tn_store tn_program_weights(tn_scope scope, tn_program program) {
  BlockingCall call("program_weights");
  try {
    call.own(scope, History::kKeep);
    auto& program_in = call.object<Runnable>(program, "program");
    return call.give(onnx::weights_of(call.work(), program_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_function tn_program_function(tn_scope scope, tn_program program, tn_store replacements) {
  BlockingCall call("program_function");
  try {
    call.own(scope, History::kKeep);
    auto& program_in = call.object<Runnable>(program, "program");
    auto* replacements_in = call.optional_object<io::Store>(replacements, "replacements");
    return call.give(onnx::function_of(call.work(), program_in, replacements_in));
  } catch (...) {
    return call.owned_error();
  }
}

tn_program tn_program_with_weights(tn_scope scope, tn_program program, tn_store replacements) {
  BlockingCall call("program_with_weights");
  try {
    call.own(scope, History::kKeep);
    auto& program_in = call.object<Runnable>(program, "program");
    auto& replacements_in = call.object<io::Store>(replacements, "replacements");
    return call.give(onnx::with_weights(call.work(), program_in, replacements_in));
  } catch (...) {
    return call.owned_error();
  }
}

int64_t tn_program_input_count(tn_program program) {
  Call call("program_input_count");
  try {
    auto& program_in = call.object<Runnable>(program, "program");
    return static_cast<int64_t>(capi::program_input_count(program_in));
  } catch (...) {
    return -1;
  }
}

int64_t tn_program_output_count(tn_program program) {
  Call call("program_output_count");
  try {
    auto& program_in = call.object<Runnable>(program, "program");
    return static_cast<int64_t>(capi::program_output_count(program_in));
  } catch (...) {
    return -1;
  }
}

tn_text tn_program_input_name(tn_scope scope, tn_program program, int64_t index) {
  Call call("program_input_name");
  try {
    call.own(scope, History::kKeep);
    auto& program_in = call.object<Runnable>(program, "program");
    checked::number(index, "index");
    return call.give(capi::program_input_name(program_in, index));
  } catch (...) {
    return call.owned_error();
  }
}

tn_text tn_program_output_name(tn_scope scope, tn_program program, int64_t index) {
  Call call("program_output_name");
  try {
    call.own(scope, History::kKeep);
    auto& program_in = call.object<Runnable>(program, "program");
    checked::number(index, "index");
    return call.give(capi::program_output_name(program_in, index));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_program_input(tn_scope scope, tn_program program, int64_t index) {
  Call call("program_input");
  try {
    call.own(scope);
    auto& program_in = call.object<Runnable>(program, "program");
    checked::number(index, "index");
    return call.give_recorded(capi::program_input(program_in, index));
  } catch (...) {
    return call.owned_error();
  }
}

tn_tensor tn_program_output(tn_scope scope, tn_program program, int64_t index) {
  Call call("program_output");
  try {
    call.own(scope);
    auto& program_in = call.object<Runnable>(program, "program");
    checked::number(index, "index");
    return call.give_recorded(capi::program_output(program_in, index));
  } catch (...) {
    return call.owned_error();
  }
}

tn_dtype tn_program_input_dtype(tn_program program, int64_t index) {
  Call call("program_input_dtype");
  try {
    auto& program_in = call.object<Runnable>(program, "program");
    checked::number(index, "index");
    return static_cast<tn_dtype>(capi::program_input_dtype(program_in, index));
  } catch (...) {
    return -1;
  }
}

tn_dtype tn_program_output_dtype(tn_program program, int64_t index) {
  Call call("program_output_dtype");
  try {
    auto& program_in = call.object<Runnable>(program, "program");
    checked::number(index, "index");
    return static_cast<tn_dtype>(capi::program_output_dtype(program_in, index));
  } catch (...) {
    return -1;
  }
}

tn_text tn_program_metadata(tn_scope scope, tn_program program, const char* key) {
  Call call("program_metadata");
  try {
    call.own(scope, History::kKeep);
    auto& program_in = call.object<Runnable>(program, "program");
    const auto key_in = checked::string(key, "key");
    return call.give(capi::program_metadata(program_in, key_in));
  } catch (...) {
    return call.owned_error();
  }
}

int64_t tn_program_metadata_count(tn_program program) {
  Call call("program_metadata_count");
  try {
    auto& program_in = call.object<Runnable>(program, "program");
    return static_cast<int64_t>(capi::program_metadata_count(program_in));
  } catch (...) {
    return -1;
  }
}

tn_text tn_program_metadata_key(tn_scope scope, tn_program program, int64_t index) {
  Call call("program_metadata_key");
  try {
    call.own(scope, History::kKeep);
    auto& program_in = call.object<Runnable>(program, "program");
    checked::number(index, "index");
    return call.give(capi::program_metadata_key(program_in, index));
  } catch (...) {
    return call.owned_error();
  }
}

tn_program tn_program_rebind(tn_scope scope, tn_program program, const tn_tensor* variables,
                             size_t variable_count, const tn_tensor* replacements,
                             size_t replacement_count) {
  Call call("program_rebind");
  try {
    call.own(scope, History::kKeep);
    auto& program_in = call.object<Runnable>(program, "program");
    const auto variables_in = call.variables(variables, variable_count, "variables");
    const auto replacements_in = call.variables(replacements, replacement_count, "replacements");
    return call.give(capi::program_rebind(program_in, variables_in, replacements_in));
  } catch (...) {
    return call.owned_error();
  }
}
