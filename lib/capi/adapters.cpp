#include "capi/adapters.h"

#include <algorithm>

#include "base/blocks.h"
#include "capi/ownership.h"
#include "graph/history.h"
#include "ops/quantized.h"
#include "runtime/evaluate.h"
#include "runtime/gradients.h"
#include "runtime/profile.h"
#include "runtime/vote.h"

namespace tenon::capi {
namespace {

void require_plain_sizes(const Tensor& x) {
  if (is_symbolic(x.shape())) {
    fail(Code::kInvalidArgument, "x is ", x, ", which has a symbolic size; dims gives it");
  }
}

template <class Enum>
Enum constant_up_to(Enum last, int64_t value, std::string_view option) {
  if (value < 0 || value > static_cast<int64_t>(last)) {
    fail(Code::kInvalidArgument, option, " is from 0 to ", static_cast<int64_t>(last), ", not ",
         value);
  }
  return static_cast<Enum>(value);
}

}  // namespace

void set_option(Entry& scope, Option option, int64_t value) {
  switch (option) {
    case Option::kGrad:
      if (value != 0 && value != 1) fail(Code::kInvalidArgument, "grad is 0 or 1, not ", value);
      return scope.options.set_records_history(value == 1);
    case Option::kMath:
      return scope.options.set_math(constant_up_to(Math::kTf32, value, "math"));
    case Option::kConvKernel:
      return scope.options.set_conv_kernel(
          constant_up_to(ConvKernel::kDirect, value, "conv_kernel"));
    default:
      if (&scope != scope.root->top) {
        fail(Code::kWrongKind,
             "this option belongs to the whole device, and scope is not a device");
      }
      return scope.root->device->set_option(option, value);
  }
}

int64_t get_option(const Entry& scope, Option option) {
  switch (option) {
    case Option::kGrad:
      return scope.options.records_history() ? 1 : 0;
    case Option::kMath:
      return static_cast<int64_t>(scope.options.choices().math);
    case Option::kConvKernel:
      return static_cast<int64_t>(scope.options.choices().conv_kernel);
    default:
      return scope.root->device->option(option);
  }
}

int64_t get_stat(Root& root, Stat stat) {
  return stat == Stat::kLiveHandles ? handle_count(root) : root.device->stat(stat);
}

void clear_cache(const Root& root, Cache cache) { root.device->clear(cache); }

// A GPU's memory goes back only once its queue has come that far.
void trim(const Root& root) {
  root.device->trim();
  root.device->backend().synchronize();
}

void set_cache_folder(const Root& root, std::string_view folder) {
  root.device->backend().set_cache_folder(std::string(folder));
}

void synchronize(const Root& root) {
  Device& device = *root.device;
  with_vote(device, Occasion::kRead, [&](const Work&) {
    run_ordered(device);
    device.voters.tell_errors();
    device.backend().synchronize();
  });
}

std::string profile(const Root& root, ProfileFormat format) {
  return root.device->profile().report(format);
}

std::string device_name(const Root& root) {
  Place place = root.device->backend().place();
  return place.is_host() ? "cpu" : concat("cuda:", place.ordinal);
}

std::string device_description(const Root& root) { return root.device->backend().description(); }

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
  BlockFormat format = ops::block_format_of(x);
  if (format != BlockFormat::kNone) return row_bytes(format, element_count(x.shape()));
  return byte_count(x.dtype(), x.shape());
}

bool is_constant(Device& device, const Tensor& x) {
  if (x.node().lineage.varies()) return false;
  std::lock_guard guard(device.graph_lock);
  return !is_tracked(x.node());
}

Tensor grad(const Ref<Variable>& variable) { return accumulated_gradient(*variable); }

std::shared_ptr<Updates> updates_new() { return std::make_shared<Updates>(); }

void updates_add(Updates& updates, const Ref<Variable>& variable, const Tensor& value) {
  Update update = {variable, value};
  updates.add({&update, 1});
}

Tensor placeholder(DType dtype, IntSpan shape) { return parameter({dtype, shape}); }

}  // namespace tenon::capi
