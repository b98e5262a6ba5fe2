#include "capi/custom.h"

#include "capi/call.h"
#include "capi/checked.h"
#include "graph/sizes.h"
#include "io/borrow.h"
#include "ops/create.h"
#include "runtime/device.h"
#include "runtime/plan_cache.h"
#include "tenon.h"

namespace tenon::capi {
namespace {

// Locks a call that is still under way, and that is in `role` if one is given.
std::unique_lock<std::mutex> enter(CustomCall& call, std::optional<Role> role = std::nullopt) {
  std::unique_lock guard(call.mutex);
  if (call.finished) fail(Code::kInvalidArgument, "the call has finished");
  if (role && call.role != *role) {
    fail(Code::kInvalidArgument, "this is for the ", name(*role), " callback, not the ",
         name(call.role), " one");
  }
  return guard;
}

size_t checked_index(int64_t index, const Tensors& tensors, const char* what) {
  if (index < 0 || index >= std::ssize(tensors)) {
    fail(Code::kInvalidArgument, "index is ", index, ", but the op has ", tensors.size(), " ",
         what);
  }
  return static_cast<size_t>(index);
}

// A result that could not be set fails the callback, even one that ignores the error.
[[noreturn]] void fail_callback(CustomCall& call, const char* function,
                                const std::exception& error) {
  std::lock_guard guard(call.mutex);
  if (!call.finished && !call.failure) call.failure = concat(function, ": ", error.what());
  throw;
}

void run_callback(Handle device, tn_callback callback, uint64_t user,
                  const std::shared_ptr<CustomCall>& call) {
  EntryRef owner(table::acquire(device));
  if (!owner)
    fail(Code::kStaleHandle, "the device was closed while a custom op was waiting to run");
  Handle handle = add_handle(owner.get(), call);
  // The kernels that follow must not run in a floating-point mode that the callback leaves behind.
  struct Afterwards {
    Handle handle;
    uint64_t float_control = os::float_control();
    ~Afterwards() {
      os::set_float_control(float_control);
      release(handle);
    }
  } afterwards{handle};
  callback(user, handle);
}

}  // namespace

void custom_set(const Custom& custom, Role role, tn_callback callback) {
  CustomFamily::Callback bound;
  if (callback != nullptr)
    bound = std::bind_front(run_callback, custom.device, callback, custom.user);
  CustomFamily::of(custom.token).set(role, std::move(bound));
}

void custom_set_ordered(const Custom& custom, bool ordered) {
  CustomFamily::of(custom.token).set_ordered(ordered);
}

void custom_set_reentrant(const Custom& custom, bool reentrant) {
  CustomFamily::of(custom.token).set_reentrant(reentrant);
}

size_t call_input_count(CustomCall& call) {
  auto guard = enter(call);
  return call.inputs.size();
}

size_t call_output_count(CustomCall& call) {
  auto guard = enter(call);
  return call.outputs.size();
}

Tensor call_input(CustomCall& call, int64_t index) {
  auto guard = enter(call);
  return call.inputs[checked_index(index, call.inputs, "inputs")];
}

Tensor call_output(CustomCall& call, int64_t index) {
  auto guard = enter(call);
  const Tensor& output = call.outputs[checked_index(index, call.outputs, "outputs")];
  if (!output) fail(Code::kInvalidArgument, "output ", index, " has no type yet");
  return output;
}

const void* call_payload(CustomCall& call) {
  auto guard = enter(call);
  return call.payload.empty() ? nullptr : call.payload.data();
}

size_t call_payload_bytes(CustomCall& call) {
  auto guard = enter(call);
  return call.payload.size();
}

void call_set_output_type(CustomCall& call, int64_t index, DType dtype, IntSpan shape) try {
  auto guard = enter(call, Role::kInfer);
  call.outputs[checked_index(index, call.outputs, "outputs")] = tenon::placeholder({dtype, shape});
} catch (const std::exception& error) {
  fail_callback(call, "call_set_output_type", error);
}

const void* call_input_data(CustomCall& call, int64_t index) {
  auto guard = enter(call, Role::kKernel);
  return call.input_data[checked_index(index, call.inputs, "inputs")];
}

void* call_output_data(CustomCall& call, int64_t index) {
  auto guard = enter(call, Role::kKernel);
  return call.output_data[checked_index(index, call.outputs, "outputs")];
}

uint64_t call_state(CustomCall& call) {
  auto guard = enter(call, Role::kKernel);
  return call.prepared.state;
}

Tensor call_upstream(CustomCall& call, int64_t index) {
  auto guard = enter(call, Role::kReverse);
  return call.upstreams[checked_index(index, call.outputs, "outputs")];
}

bool call_needs_gradient(CustomCall& call, int64_t index) {
  auto guard = enter(call, Role::kReverse);
  return call.needed[checked_index(index, call.inputs, "inputs")];
}

void call_set_gradient(CustomCall& call, int64_t index, const Tensor& gradient) try {
  auto guard = enter(call, Role::kReverse);
  const Tensor& input = call.inputs[checked_index(index, call.inputs, "inputs")];
  Tensor shaped = gradient.is_weak() ? ops::full(input.shape(), gradient, input.dtype())
                                     : require_shape(gradient, input.shape());
  if (!shaped) {
    fail(Code::kShapeMismatch, "input ", index, " is ", input, ", but its gradient is ", gradient);
  }
  call.gradients[index] = std::move(shaped);
} catch (const std::exception& error) {
  fail_callback(call, "call_set_gradient", error);
}

void call_join(CustomCall& call) {
  auto guard = enter(call);
  call.joined.emplace_back(call.caller);
}

}  // namespace tenon::capi

using namespace tenon;
using namespace tenon::capi;

tn_custom tn_custom_new(tn_scope scope, const char* name, uint64_t user, tn_destroy destroy) {
  BlockingCall call("custom_new");
  try {
    Ref<Buffer> keeper = io::borrow(nullptr, 0, {destroy, user});
    call.own(scope);
    Root& root = *call.required_owner().root;
    Tensor token = CustomFamily::create(std::string(checked::string(name, "name")),
                                        root.device->prepared(), std::move(keeper));
    return call.give(std::make_shared<Custom>(Custom{std::move(token), root.handle, user}));
  } catch (...) {
    return call.owned_error();
  }
}

tn_error tn_custom_apply(tn_scope scope, tn_custom family, const tn_tensor* inputs,
                         size_t input_count, const void* payload, size_t bytes, tn_tensor* outputs,
                         size_t output_count) {
  BlockingCall call("custom_apply");
  try {
    call.own(scope);
    const auto& family_in = call.object<Custom>(family, "family");
    const auto inputs_in = call.tensors(inputs, input_count, "inputs");
    checked::pointer(payload, bytes, "payload");
    const auto outputs_out = checked::array(outputs, output_count, "outputs");
    Tensors results = CustomFamily::apply(
        family_in.token, inputs_in, {static_cast<const std::byte*>(payload), bytes}, output_count);
    if (results[0].node().is_joint()) call.device().voters.enrol(results[0]);
    if (results[0].node().is_ordered()) call.device().ordered.add(results[0]);
    call.give(results, {outputs_out});
    return 0;
  } catch (...) {
    call.fill_with_errors(outputs, output_count);
    return call.error();
  }
}

tn_error tn_call_set_state(tn_call call_handle, uint64_t state, int64_t bytes, tn_destroy destroy) {
  BlockingCall call("call_set_state");
  try {
    Prepared prepared{state, bytes, io::borrow(nullptr, 0, {destroy, state})};
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    try {
      auto guard = enter(call_in, Role::kPrepare);
      if (bytes < 0 || bytes > kMaxTensorBytes) fail(Code::kInvalidArgument, "bytes is ", bytes);
      prepared.room = reserve_host_bytes(call.device().backend(), bytes);
      call_in.prepared = std::move(prepared);
    } catch (const std::exception& error) {
      fail_callback(call_in, "call_set_state", error);
    }
    return 0;
  } catch (...) {
    return call.error();
  }
}

void tn_call_finish(tn_call call_handle, const char* failure) {
  Call call("call_finish");
  try {
    auto& call_in = call.object<CustomCall>(call_handle, "call");
    auto guard = enter(call_in);
    if (failure != nullptr) call_in.failure = failure;
    call_in.finished = true;
    call_in.joined.clear();
  } catch (...) {
    return;  // The callback is then reported as not having finished.
  }
}
