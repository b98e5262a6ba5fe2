#include "capi/adapters.h"

#include <algorithm>

#include "capi/ownership.h"
#include "runtime/gradients.h"
#include "runtime/profile.h"

namespace tenon::capi {
namespace {

void require_plain_sizes(const Tensor& x) {
  if (is_symbolic(x.shape())) {
    fail(Code::kInvalidArgument, "x is ", x, ", which has a symbolic size; dims gives it");
  }
}

}  // namespace

void set_option(Slot& scope, Option option, int64_t value) {
  if (option == Option::kGrad) {
    if (value != 0 && value != 1) fail(Code::kInvalidArgument, "grad is 0 or 1, not ", value);
    scope.records_history.store(value == 1, std::memory_order_relaxed);
  } else if (&scope == scope.root->top) {
    scope.root->device->set_option(option, value);
  } else {
    fail(Code::kWrongKind, "this option belongs to the whole device, and scope is not a device");
  }
}

int64_t get_option(const Slot& scope, Option option) {
  if (option != Option::kGrad) return scope.root->device->option(option);
  return scope.records_history.load(std::memory_order_relaxed) ? 1 : 0;
}

int64_t get_stat(Root& root, Stat stat) {
  return stat == Stat::kLiveHandles ? handle_count(root) : root.device->stat(stat);
}

void clear_cache(const Root& root, Cache cache) { root.device->clear(cache); }

void trim(const Root& root) { root.device->backend().pool().trim(); }

void synchronize(const Root& root) { root.device->backend().synchronize(); }

std::string profile(const Root& root, ProfileFormat format) {
  return root.device->profile().report(format);
}

void shape(const Tensor& x, std::span<int64_t> sizes) {
  require_plain_sizes(x);
  dimensions(x, sizes);
}

void dimensions(const Tensor& x, std::span<int64_t> dimensions) {
  if (dimensions.size() < x.rank()) {
    fail(Code::kInvalidArgument, "x is ", x, ", and the capacity is only ", dimensions.size());
  }
  std::ranges::copy(x.shape(), dimensions.begin());
}

int64_t device_bytes(const Tensor& x) {
  require_plain_sizes(x);
  return byte_count(x.dtype(), x.shape());
}

Tensor grad(const Ref<Variable>& variable) { return accumulated_gradient(*variable); }

std::shared_ptr<Updates> updates_new() { return std::make_shared<Updates>(); }

void updates_add(Updates& updates, const Ref<Variable>& variable, const Tensor& value) {
  Update update = {variable, value};
  updates.add({&update, 1});
}

Tensor placeholder(DType dtype, IntSpan shape) { return tenon::placeholder({dtype, shape}); }

std::shared_ptr<Program> compile(Device& device, TensorSpan inputs, TensorSpan outputs,
                                 const Updates* updates) {
  std::vector<Update> list = updates != nullptr ? updates->list() : std::vector<Update>();
  return std::make_shared<Program>(device, inputs, outputs, list);
}

}  // namespace tenon::capi
