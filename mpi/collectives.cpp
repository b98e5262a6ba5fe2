#include "mpi/collectives.h"

#include <map>

#include "mpi/abi.h"
#include "mpi/agreement.h"
#include "mpi/kernel.h"
#include "mpi/request.h"
#include "mpi/world.h"

namespace tenon::mpi {
namespace {

using Action = Request::Action;
using Tensors = std::vector<tn_tensor>;

void serve(uint64_t user, tn_call call);

// One family for each device, which owns it. A new one for each op would miss the plan cache.
class Families {
 public:
  tn_custom of(tn_device device) {
    if (tn_custom known = find(device)) return known;
    // These calls may run callbacks, so the lock is not held.
    Owned family(tn_custom_new(device, "mpi", 0, nullptr));
    for (tn_role role : {TN_ROLE_INFER, TN_ROLE_KERNEL, TN_ROLE_REVERSE, TN_ROLE_SETTLE}) {
      check(tn_custom_set(family, role, serve));
    }
    check(tn_custom_set_ordered(family, 1));

    std::lock_guard guard(mutex_);
    std::erase_if(families_,
                  [](auto& entry) { return tn_kind_of(entry.second) != TN_KIND_CUSTOM; });
    if (!families_.contains(device)) families_[device] = checked(tn_keep(device, family));
    return families_[device];
  }

  std::vector<tn_device> devices() {
    std::lock_guard guard(mutex_);
    std::vector<tn_device> open;
    for (const auto& [device, family] : families_) {
      if (tn_kind_of(device) == TN_KIND_DEVICE) open.push_back(device);
    }
    return open;
  }

 private:
  tn_custom find(tn_device device) {
    std::lock_guard guard(mutex_);
    auto found = families_.find(device);
    return found != families_.end() ? found->second : 0;
  }

  std::mutex mutex_;
  std::map<tn_device, tn_custom> families_;
};

Families& families() {
  static auto* const only = new Families;  // Never destroyed, like the world.
  return *only;
}

Tensors apply(tn_scope scope, const Payload& payload, std::span<const tn_tensor> inputs) {
  rank_count();  // Without MPI, the mistake should show where the op is recorded.
  Tensors outputs(inputs.size());
  std::vector<char> bytes = payload.bytes();
  check(tn_custom_apply(scope, families().of(tn_device_of(scope)), inputs.data(), inputs.size(),
                        bytes.data(), bytes.size(), outputs.data(), outputs.size()));
  return outputs;
}

tn_tensor move(tn_scope scope, const Request& request, tn_tensor x) {
  return apply(scope, {request, {Type::of(x).dtype}}, {&x, 1})[0];
}

// MPI has no halves, and some of its builds saturate sums of narrow integers.
tn_dtype widened(tn_dtype dtype) {
  if (size_of(dtype) >= 4) return dtype;
  return is_float(dtype) ? TN_F32 : TN_I32;
}

void check_combiner(tn_mpi_combiner combiner, const Type& type, const std::string& name) {
  if (combiner < TN_MPI_SUM || combiner > TN_MPI_MIN) {
    throw Failure(TN_INVALID_ARGUMENT, "combiner is " + std::to_string(combiner) +
                                           ", which is not one of its constants");
  }
  auto require = [&](bool holds, const char* result) {
    if (holds) return;
    throw Failure(TN_TYPE_MISMATCH, name + " is " + type.text() + ", which has no " + result);
  };
  if (combiner == TN_MPI_SUM) return require(type.dtype != TN_BOOL, "sum");
  if (combiner == TN_MPI_MEAN)
    return require(is_float(type.dtype) || is_complex(type.dtype), "mean");
  require(!is_complex(type.dtype), "order");
}

// The op only sums for a mean, so that the division fuses with what follows.
Tensors combine(tn_scope scope, const Request& request, std::span<const tn_tensor> operands) {
  Payload payload = {request, {}};
  Tensors inputs;
  for (tn_tensor x : operands) {
    Type type = Type::of(x);
    bool is_list = request.action == Action::kAverage;
    check_combiner(request.combiner, type,
                   is_list ? "gradients[" + std::to_string(inputs.size()) + "]" : "x");
    payload.dtypes.push_back(type.dtype);
    inputs.push_back(tn_cast(scope, x, widened(type.dtype)));
  }
  Tensors results = apply(scope, payload, inputs);
  tn_tensor count = tn_scalar_int(scope, rank_count());
  for (size_t i = 0; i < results.size(); ++i) {
    if (request.combiner == TN_MPI_MEAN) results[i] = tn_div(scope, results[i], count);
    results[i] = checked(tn_cast(scope, results[i], payload.dtypes[i]));
  }
  return results;
}

int32_t checked_axis(int64_t axis, const Type& type) {
  int64_t rank = std::ssize(type.shape);
  if (axis < -rank || axis >= rank) {
    throw Failure(TN_INVALID_ARGUMENT,
                  "axis is " + std::to_string(axis) + ", but x is " + type.text());
  }
  return static_cast<int32_t>(axis < 0 ? axis + rank : axis);
}

void infer(tn_scope scope, tn_call call) {
  const Request request = Payload::of(call).request;
  for (int64_t i = 0; i < tn_call_input_count(call); ++i) {
    Type type = Type::of(tn_call_input(scope, call, i));
    if (request.action == Action::kAllGather) {
      check(tn_dim_mul(type.shape[request.axis], rank_count(), &type.shape[request.axis]));
    } else if (request.action == Action::kReduceScatter) {
      type.shape[request.axis] = share_of_axis(type, request.axis);
    }
    check(tn_call_set_output_type(call, i, type.dtype, type.shape.data(), type.shape.size()));
  }
}

// `total` goes to the ranks whose `x` is the `extreme`, in equal shares.
tn_tensor share_among_ties(tn_scope s, tn_tensor total, tn_tensor x, tn_tensor extreme) {
  tn_tensor ties = tn_eq(s, x, extreme);
  tn_tensor count = all_reduce(s, tn_cast(s, ties, TN_I32), TN_MPI_SUM);
  return tn_where(s, ties, tn_div(s, total, count), tn_scalar(s, 0));
}

// These are gradients of the sum of all the ranks' losses. Every rank records the same graph.
Tensors gradients_of(tn_scope s, tn_call call, const Tensors& upstreams) {
  const Request request = Payload::of(call).request;
  bool picks = request.combiner == TN_MPI_MAX || request.combiner == TN_MPI_MIN;
  tn_tensor x = tn_call_input(s, call, 0);
  tn_tensor y = tn_call_output(s, call, 0);
  switch (request.action) {
    case Action::kAllReduce: {
      tn_tensor total = all_reduce(s, upstreams[0], TN_MPI_SUM);
      return {picks ? share_among_ties(s, total, x, y) : total};
    }
    case Action::kAverage:
      return combine(s, {Action::kAverage, TN_MPI_SUM}, upstreams);
    case Action::kBroadcast: {
      tn_tensor is_root = tn_scalar_int(s, own_rank() == request.root ? 1 : 0);
      tn_tensor total = all_reduce(s, upstreams[0], TN_MPI_SUM);
      return {tn_where(s, tn_cast(s, is_root, TN_BOOL), total, tn_scalar(s, 0))};
    }
    case Action::kAllGather:
      return {reduce_scatter(s, upstreams[0], request.axis, TN_MPI_SUM)};
    case Action::kReduceScatter: {
      tn_tensor total = all_gather(s, upstreams[0], request.axis);
      return {picks ? share_among_ties(s, total, x, all_gather(s, y, request.axis)) : total};
    }
  }
  return {};
}

void reverse(tn_scope scope, tn_call call) {
  check(tn_set_option(scope, TN_OPTION_GRAD, 1));  // Whatever the device's own setting is.
  Tensors upstreams(tn_call_output_count(call));
  for (int64_t i = 0; i < std::ssize(upstreams); ++i)
    upstreams[i] = tn_call_upstream(scope, call, i);
  int64_t input = 0;
  for (tn_tensor gradient : gradients_of(scope, call, upstreams)) {
    check(tn_call_set_gradient(call, input++, gradient));
  }
}

void hear(tn_scope scope, tn_call call) {
  tn_occasion occasion = tn_call_occasion(call);
  if (occasion == TN_OCCASION_DROPPED) {
    return note_dropped(intent_of(Payload::of(call), input_types(scope, call)));
  }
  const auto* message = static_cast<const char*>(tn_call_payload(call));
  settle(occasion, {message, message + tn_call_payload_bytes(call)});
}

void serve(uint64_t /*user*/, tn_call call) {
  try {
    Owned scope(tn_scope_open(tn_device_of(call)));
    switch (tn_call_role(call)) {
      case TN_ROLE_INFER:
        infer(scope, call);
        break;
      case TN_ROLE_KERNEL:
        run_kernel(scope, call);
        break;
      case TN_ROLE_REVERSE:
        reverse(scope, call);
        break;
      default:
        hear(scope, call);
    }
    tn_call_finish(call, nullptr);
  } catch (const std::exception& failure) {
    tn_call_finish(call, failure.what());
  }
}

}  // namespace

tn_tensor all_reduce(tn_scope scope, tn_tensor x, tn_mpi_combiner combiner) {
  return combine(scope, {Action::kAllReduce, combiner}, {&x, 1})[0];
}

tn_tensor broadcast(tn_scope scope, tn_tensor x, int64_t root) {
  return move(scope, {.action = Action::kBroadcast, .root = checked_root(root)}, x);
}

tn_tensor all_gather(tn_scope scope, tn_tensor x, int64_t axis) {
  return move(scope, {.action = Action::kAllGather, .axis = checked_axis(axis, Type::of(x))}, x);
}

tn_tensor reduce_scatter(tn_scope scope, tn_tensor x, int64_t axis, tn_mpi_combiner combiner) {
  Type type = Type::of(x);
  Request request = {Action::kReduceScatter, combiner, 0, checked_axis(axis, type)};
  share_of_axis(type, request.axis);  // From here, the error keeps its own code.
  return combine(scope, request, {&x, 1})[0];
}

std::vector<tn_tensor> average_gradients(tn_scope scope, std::span<const tn_tensor> gradients) {
  return combine(scope, {Action::kAverage, TN_MPI_MEAN}, gradients);
}

int checked_root(int64_t root) {
  if (root < 0 || root >= rank_count()) {
    throw Failure(TN_INVALID_ARGUMENT, "root is " + std::to_string(root) + ", but there are " +
                                           std::to_string(rank_count()) + " ranks");
  }
  return static_cast<int>(root);
}

void run_recorded() {
  for (tn_device device : families().devices()) check(tn_synchronize(device));
}

}  // namespace tenon::mpi
