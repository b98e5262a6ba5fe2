// The memory of one run of a plan.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plan/plan.h"
#include "runtime/work.h"

namespace tenon {

class Frame {
 public:
  // Inputs are added in the plan's order.
  void add_input(Ref<Buffer> buffer) { buffers_.push_back(std::move(buffer)); }
  Ref<Buffer>& input(size_t index) { return buffers_[Plan::kFirstInputSlot + index]; }
  size_t input_count() const { return buffers_.size() - Plan::kFirstInputSlot; }

  // They stay for later runs of the same plan.
  void set_scalars(const Plan& plan, std::span<const Scalar> scalars);
  // Lets the output that may overwrite this input do so. Nothing else may share its buffer.
  void donate(size_t input) { donated_.push_back(static_cast<int32_t>(input)); }

  // Allocates the outputs and the arena, and launches the steps.
  void run(const Work& work, const Plan& plan);
  const Ref<Buffer>& result(const Plan& plan, size_t index) const {
    return buffers_[plan.results[index]];
  }

  void clear() noexcept;

 private:
  void bind_outputs(Device& device, const Plan& plan);

  std::vector<Ref<Buffer>> buffers_{Plan::kFirstInputSlot};  // By slot.
  std::vector<std::byte*> addresses_;
  std::vector<uint64_t> scalar_table_;
  std::vector<int32_t> donated_;  // Ascending.
};

}  // namespace tenon
