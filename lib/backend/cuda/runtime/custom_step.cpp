// A custom op on a GPU: its inputs come to the host, and its results go back.
#include <array>

#include "backend/cuda/kernels.h"
#include "backend/cuda/runtime/session.h"
#include "plan/custom_group.h"

namespace tenon::cuda {
namespace {

// Aligned as the CPU's buffers are.
struct alignas(64) Line {
  std::array<std::byte, 64> bytes;
};

size_t bytes_of(const Operand& operand) { return byte_count(operand.dtype, operand.shape); }

void compute_on_host(const Group& group, const Launch& launch) {
  Session& session = launch.session();
  std::vector<std::unique_ptr<Line[]>> copies;
  compute_custom(group, [&](const Operand& operand) {
    // The family's token is on the host, and so is the run's own copy of the scalars.
    if (&operand == group.inputs.data() || operand.slot == Plan::kScalarSlot) {
      copies.emplace_back();
      return session.bindings.addresses[operand.slot] + operand.offset;
    }
    bool is_input = copies.size() < group.inputs.size();
    copies.push_back(std::make_unique_for_overwrite<Line[]>(bytes_of(operand) / sizeof(Line) + 1));
    if (is_input) {
      Current current = session.context.enter();
      session.staging.download(copies.back().get(), launch.address(operand), bytes_of(operand));
    }
    return reinterpret_cast<std::byte*>(copies.back().get());
  });

  Current current = session.context.enter();
  auto copy = copies.begin() + std::ssize(group.inputs);
  for (const Operand& result : group.results) {
    session.staging.upload(launch.address(result), (copy++)->get(), bytes_of(result));
  }
}

}  // namespace

std::unique_ptr<CudaKernel> build_custom(const Group& group, Builder& /*builder*/) {
  size_t heap = heap_bytes_of(group.inputs, group.results, group.attributes);
  auto kernel =
      kernel_from(0, heap, [group](const Launch& launch) { compute_on_host(group, launch); });
  kernel->is_on_host = true;
  return kernel;
}

}  // namespace tenon::cuda
