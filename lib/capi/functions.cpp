// The shims of the calls of a function. TN_OPTION_GRAD applies to what it captures too.
#include "capi/call.h"
#include "capi/checked.h"
#include "runtime/calls.h"
#include "tenon.h"

namespace tenon::capi {
namespace {

struct Lists {
  const tn_tensor* inputs;
  size_t input_count;
  tn_tensor* outputs;
  size_t output_count;
};

// `record` is given the call, the function that decides the outputs, and the inputs.
template <class Record>
tn_error call_function(const char* op, tn_scope scope, tn_function function, const char* name,
                       const Lists& lists, tn_updates updates, const Record& record) {
  BlockingCall call(op);
  try {
    call.own(scope);
    const auto& callable = call.object<Callable>(function, name);
    const auto inputs = call.tensors(lists.inputs, lists.input_count, "inputs");
    const auto outputs = checked::array(lists.outputs, lists.output_count, "outputs");
    if (outputs.size() != callable.output_count()) {
      fail(Code::kInvalidArgument, name, " has ", callable.output_count(),
           " outputs, but output_count is ", outputs.size());
    }
    Tensors results = record(call, callable, inputs);
    call.give_recorded(results, {outputs});
    return 0;
  } catch (...) {
    call.poison(updates);
    call.fill_with_errors(lists.outputs, lists.output_count);
    return call.error();
  }
}

}  // namespace
}  // namespace tenon::capi

using namespace tenon;
using namespace tenon::capi;

tn_error tn_function_call(tn_scope scope, tn_function function, const tn_tensor* inputs,
                          size_t input_count, tn_updates updates, tn_tensor* outputs,
                          size_t output_count) {
  return call_function("function_call", scope, function, "function",
                       {inputs, input_count, outputs, output_count}, updates,
                       [&](Call& call, const Callable& callable, TensorSpan given) {
                         auto* set = call.optional_object<Updates>(updates, "updates");
                         return calls::inlined(callable, given, set, call.records_history());
                       });
}

tn_error tn_recompute(tn_scope scope, tn_function function, const tn_tensor* inputs,
                      size_t input_count, tn_updates updates, tn_tensor* outputs,
                      size_t output_count) {
  return call_function("recompute", scope, function, "function",
                       {inputs, input_count, outputs, output_count}, updates,
                       [&](Call& call, const Callable& callable, TensorSpan given) {
                         auto* set = call.optional_object<Updates>(updates, "updates");
                         return calls::recompute(callable, given, set, call.records_history());
                       });
}

tn_error tn_vmap(tn_scope scope, tn_function function, const tn_tensor* inputs, size_t input_count,
                 tn_tensor* outputs, size_t output_count) {
  return call_function("vmap", scope, function, "function",
                       {inputs, input_count, outputs, output_count}, 0,
                       [&](Call& call, const Callable& callable, TensorSpan given) {
                         return calls::vmap(callable, given, call.records_history());
                       });
}

tn_error tn_scan(tn_scope scope, tn_function body, const tn_tensor* inputs, size_t input_count,
                 int64_t carried, int64_t length, int32_t reverse, tn_tensor* outputs,
                 size_t output_count) {
  return call_function("scan", scope, body, "body", {inputs, input_count, outputs, output_count}, 0,
                       [&](Call& call, const Callable& callable, TensorSpan given) {
                         checked::number(carried, "carried");
                         checked::dimension(length, "length");
                         return calls::scan(callable, given, carried, length, reverse != 0,
                                            call.records_history());
                       });
}

tn_error tn_while_loop(tn_scope scope, tn_function body, tn_function condition,
                       const tn_tensor* inputs, size_t input_count, tn_tensor* outputs,
                       size_t output_count) {
  return call_function("while_loop", scope, body, "body",
                       {inputs, input_count, outputs, output_count}, 0,
                       [&](Call& call, const Callable& callable, TensorSpan given) {
                         const auto& test = call.object<Callable>(condition, "condition");
                         return calls::while_loop(callable, test, given, call.records_history());
                       });
}

tn_error tn_cond(tn_scope scope, tn_function if_true, tn_function if_false, tn_tensor predicate,
                 const tn_tensor* inputs, size_t input_count, tn_tensor* outputs,
                 size_t output_count) {
  return call_function("cond", scope, if_true, "if_true",
                       {inputs, input_count, outputs, output_count}, 0,
                       [&](Call& call, const Callable& callable, TensorSpan given) {
                         const auto& other = call.object<Callable>(if_false, "if_false");
                         return calls::cond(callable, other, call.tensor(predicate, "predicate"),
                                            given, call.records_history());
                       });
}
