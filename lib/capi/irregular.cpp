// The functions of generated families whose shims follow no pattern.
#include "capi/call.h"
#include "capi/checked.h"
#include "io/store.h"
#include "runtime/host.h"
#include "runtime/runnable.h"
#include "tenon.h"

using namespace tenon;
using namespace tenon::capi;

namespace {

// A call of its own finds the program, since the run's may have failed at its owner.
void forfeit_run(tn_program program, tn_error cause) noexcept try {
  Call call("run");
  const auto& program_in = call.object<Runnable>(program, "program");
  program_in.forfeit_run(call.device(),
                         Error(static_cast<Code>(tn_error_code(cause)), tn_error_message(cause)));
} catch (...) {
  return;  // With no program, nobody can be waiting for it.
}

}  // namespace

// Other processes may take part in the run, and must hear even of a bad argument.
tn_error tn_run(tn_scope scope, tn_program program, const tn_tensor* inputs, size_t input_count,
                tn_tensor* outputs, size_t output_count) {
  BlockingCall call("run");
  bool has_begun = false;
  try {
    call.own(scope, History::kKeep);
    const auto& program_in = call.object<Runnable>(program, "program");
    const auto inputs_in = call.tensors(inputs, input_count, "inputs");
    const auto outputs_out = checked::array(outputs, output_count, "outputs");
    TensorList results(output_count);
    Room room(call.required_owner(), output_count);
    Work work = call.work();
    has_begun = true;
    program_in.run(work, inputs_in, results);
    room.fill(results, outputs_out);
    return 0;
  } catch (...) {
    call.fill_with_errors(outputs, output_count);
    tn_error error = call.error();
    if (!has_begun) forfeit_run(program, error);
    return error;
  }
}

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
