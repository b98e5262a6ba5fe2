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
  // The inputs that a run takes only once it has its turn: the values of variables.
  class LateInputs {
   public:
    virtual void bind(const Work& work, const Plan& plan, Frame& frame, Turn& turn) = 0;
    // Comes after the outputs are allocated, and before the launch.
    virtual void confirm(Frame& /*frame*/) {}
    // Follows any failure. The run may then bind them again.
    virtual void unbind(Frame& frame) noexcept = 0;

   protected:
    ~LateInputs() = default;
  };

  // Inputs are added in the plan's order.
  void add_input(Ref<Buffer> buffer) { buffers_.push_back(std::move(buffer)); }
  Ref<Buffer>& input(size_t index) { return buffers_[Plan::kFirstInputSlot + index]; }
  size_t input_count() const { return buffers_.size() - Plan::kFirstInputSlot; }

  // They stay for later runs of the same plan.
  void set_scalars(const Plan& plan, std::span<const Scalar> scalars);
  // Lets the output that may overwrite this input do so. Nothing else may share its buffer.
  void donate(size_t input) { donated_.push_back(static_cast<int32_t>(input)); }
  size_t donated_count() const { return donated_.size(); }

  // Waits for its turn, allocates the outputs and the arena, and launches the steps.
  void run(const Work& work, const Plan& plan, LateInputs* late = nullptr);
  const Ref<Buffer>& result(const Plan& plan, size_t index) const {
    return buffers_[plan.results[index]];
  }

  void clear() noexcept;

 private:
  void bind_outputs(Device& device, const Plan& plan, const Turn& turn);
  void launch_steps(const Work& work, const Plan& plan, Turn& turn);

  std::vector<Ref<Buffer>> buffers_{Plan::kFirstInputSlot};  // By slot.
  std::vector<std::byte*> addresses_;
  std::vector<uint64_t> scalar_table_;
  std::vector<int32_t> donated_;  // Ascending.
};

}  // namespace tenon
