// A step on the host: its inputs come from the device, and its results go back. It is a custom op's
// callback, or the CPU's kernel for a primitive that has none here.
#include <array>

#include "backend/cpu/cpu_backend.h"
#include "backend/cuda/kernels.h"
#include "backend/cuda/runtime/session.h"
#include "plan/custom_group.h"

namespace tenon::cuda {
namespace {

// The host's copies of the dense operands of one launch.
class HostCopies {
 public:
  explicit HostCopies(const Launch& launch) : launch_(launch), session_(launch.session()) {}

  std::byte* of_input(const Operand& input) {
    // The run's own copy of the scalars is on the host.
    if (input.slot == Plan::kScalarSlot) return already_on_host(input);
    std::byte* copy = room_for(input);
    Current current = session_.context.enter();
    session_.staging.download(copy, launch_.address(input), bytes_of(input));
    return copy;
  }
  std::byte* of_result(const Operand& result) {
    return results_.emplace_back(&result, room_for(result)).second;
  }
  std::byte* already_on_host(const Operand& input) const {
    return session_.bindings.addresses[input.slot] + input.offset;
  }

  void send_results() const {
    Current current = session_.context.enter();
    for (auto [result, copy] : results_) {
      session_.staging.upload(launch_.address(*result), copy, bytes_of(*result));
    }
  }

 private:
  // Aligned as the CPU's buffers are.
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  static size_t bytes_of(const Operand& x) { return byte_count(x.dtype, x.shape); }

  std::byte* room_for(const Operand& x) {
    memory_.push_back(std::make_unique_for_overwrite<Line[]>(bytes_of(x) / sizeof(Line) + 1));
    return memory_.back()[0].bytes.data();
  }

  const Launch& launch_;
  Session& session_;
  std::vector<std::unique_ptr<Line[]>> memory_;
  std::vector<std::pair<const Operand*, std::byte*>> results_;
};

// One for each device that has needed it.
struct Host {
  std::unique_ptr<Backend> backend = cpu::open_backend();
};

// A plan of one step, in which each operand has a slot of its own.
std::shared_ptr<const Plan> plan_on(Backend& host, Group group) {
  auto plan = std::make_shared<Plan>();
  plan->input_count = group.inputs.size();
  uint32_t slot = Plan::kFirstInputSlot;
  for (auto* operands : {&group.inputs, &group.results}) {
    for (Operand& x : *operands) x.slot = slot++, x.offset = 0;
  }
  for (const Operand& result : group.results) {
    plan->outputs.push_back({byte_count(result.dtype, result.shape)});
  }
  plan->steps.push_back({plan->keep(host.build(group, host.variant(), *plan))});
  host.link(*plan);
  return plan;
}

template <class Body>
std::unique_ptr<CudaKernel> host_kernel(const Group& group, size_t heap, Body body) {
  heap += heap_bytes_of(group.inputs, group.results, group.attributes);
  auto kernel = kernel_from(0, heap, [group, body](const Launch& launch) {
    HostCopies copies(launch);
    body(group, copies);
    copies.send_results();
  });
  kernel->is_on_host = true;
  return kernel;
}

}  // namespace

std::unique_ptr<CudaKernel> build_custom(const Group& group, Builder& /*builder*/) {
  return host_kernel(group, 0, [](const Group& custom, HostCopies& copies) {
    size_t seen = 0;
    compute_custom(custom, [&](const Operand& x) {
      if (seen++ == 0) return copies.already_on_host(x);  // The family's token.
      return seen <= custom.inputs.size() ? copies.of_input(x) : copies.of_result(x);
    });
  });
}

std::unique_ptr<CudaKernel> build_on_host(const Group& group, Builder& builder) {
  Backend* host = builder.libraries.get<Host>().backend.get();
  std::shared_ptr<const Plan> plan = plan_on(*host, group);
  return host_kernel(group, plan->retained_bytes(), [=](const Group& step, HostCopies& copies) {
    std::vector<std::byte*> addresses(Plan::kFirstInputSlot);
    for (const Operand& input : step.inputs) addresses.push_back(copies.of_input(input));
    for (const Operand& result : step.results) addresses.push_back(copies.of_result(result));
    host->run(*plan, {addresses, std::vector<Ref<Buffer>>(addresses.size())});
  });
}

}  // namespace tenon::cuda
