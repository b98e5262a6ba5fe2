#include "backend/cuda/runtime/custom_step.h"

#include <array>

#include "backend/cuda/runtime/session.h"
#include "backend/cuda/runtime/staging.h"
#include "base/heap.h"
#include "plan/custom_group.h"

namespace tenon::cuda {
namespace {

// Aligned as the CPU's buffers are.
struct alignas(64) Line {
  std::array<std::byte, 64> bytes;
};

size_t bytes_of(const Operand& operand) { return byte_count(operand.dtype, operand.shape); }

}  // namespace

void CustomStep::run(Session& session, Staging& staging) const {
  Launch launch(session, {});
  std::vector<std::unique_ptr<Line[]>> copies;
  compute_custom(group_, [&](const Operand& operand) {
    // The family's token is on the host, and so is the run's own copy of the scalars.
    if (&operand == group_.inputs.data() || operand.slot == Plan::kScalarSlot) {
      copies.emplace_back();
      return session.bindings.addresses[operand.slot] + operand.offset;
    }
    bool is_input = copies.size() < group_.inputs.size();
    copies.push_back(std::make_unique_for_overwrite<Line[]>(bytes_of(operand) / sizeof(Line) + 1));
    if (is_input) {
      Current current = session.context.enter();
      staging.download(copies.back().get(), launch.address(operand), bytes_of(operand));
    }
    return reinterpret_cast<std::byte*>(copies.back().get());
  });

  Current current = session.context.enter();
  auto copy = copies.begin() + std::ssize(group_.inputs);
  for (const Operand& result : group_.results) {
    staging.upload(launch.address(result), (copy++)->get(), bytes_of(result));
  }
}

size_t CustomStep::retained_bytes() const {
  return heap_block(sizeof(*this)) + custom_heap_bytes(group_);
}

}  // namespace tenon::cuda
