// Running the group of a loop or a branch, which launches plans of its own. Every back end does
// this from the host.
#pragma once

#include "base/cancellation.h"
#include "plan/backend.h"

namespace tenon {

struct BodyPlan {
  Plan plan;                     // The new value of a part of the state may overwrite the old.
  std::vector<int32_t> inputs;   // Which of the group's inputs each of the plan's is.
  std::vector<int32_t> scalars;  // The same for the plan's scalars, which lie in the outer table.
};

// What a back end does for a ControlKernel. Addresses are the device's.
class ControlHost {
 public:
  virtual const Plan& plan() const = 0;  // The one that holds the group.
  virtual std::byte* address(const Operand& operand) const = 0;
  virtual void run(const Plan& plan, const Bindings& bindings) const = 0;
  virtual void copy(std::byte* to, const std::byte* from, int64_t bytes) const = 0;
  virtual bool read_flag(const std::byte* flag) const = 0;

 protected:
  ~ControlHost() = default;
};

// It allocates nothing for an iteration: the state, the slices and the bodies' arena all lie in
// `scratch_bytes` of workspace.
class ControlKernel {
 public:
  explicit ControlKernel(const Group& group);

  void launch(const ControlHost& host, const Bindings& outer, std::byte* scratch) const;

  int64_t scratch_bytes() const { return scratch_bytes_; }
  size_t heap_bytes() const;

 private:
  class BodyRun;
  class LoopRun;

  // A part of a loop's state, or a tensor that it slices or stacks.
  struct Part {
    int64_t bytes;
    // In the scratch: a state's second buffer, or where a slice waits because it lies unaligned. It
    // is -1 for a state that is updated in place, and for slices that are used where they lie.
    int64_t spare;
  };

  int64_t reserve(int64_t bytes);
  Part slices_of(const Operand& whole);

  Primitive primitive_;
  attr::Loop loop_;
  std::vector<Operand> inputs_;
  std::vector<Operand> results_;
  std::vector<std::shared_ptr<const BodyPlan>> bodies_;
  std::vector<Part> result_parts_;
  std::vector<Part> sliced_parts_;
  int64_t flag_ = 0;
  int64_t scratch_bytes_ = 0;  // The arena comes first.
};

}  // namespace tenon
