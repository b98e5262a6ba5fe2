// The large inputs of one run, held still in orders that its kernels can read.
#pragma once

#include <span>

#include "backend/cpu/kernel.h"
#include "memory/reading.h"

namespace tenon::cpu {

// Tells `plan` how a group's kernel reads the plan's inputs.
void note_weight_uses(const Group& group, const CpuKernel& kernel, Plan& plan);
// Whether it is a product with a weight that `plan` leaves as it is, and has first read transposed.
bool reads_turned(const Group& group, const CpuKernel& kernel, const Plan& plan);
// For a gather of whole rows of a matrix, its use of that matrix.
std::optional<WeightUse> row_gathering(const Group& group);
// Whether it gathers or scatters so few elements that it can find each in whatever order its first
// input has.
bool indexes_any_order(const Group& group);

void unpack_panels(const Launch& launch, const Panels& panels, const std::byte* packed,
                   std::byte* plain);

class HeldWeights {
 public:
  // What `hold` needs, in whole cache lines. 0 if no input can move.
  static int64_t storage_bytes(const Plan& plan, const Bindings& bindings);

  HeldWeights() = default;
  HeldWeights(const HeldWeights&) = delete;
  HeldWeights& operator=(const HeldWeights&) = delete;
  ~HeldWeights() { std::destroy(readings_.begin(), readings_.end()); }

  // Moves each input that must or should move, and gives the slots' addresses for this run. It
  // throws kOutOfMemory only for an input that the plan cannot read as it is.
  std::span<std::byte* const> hold(const Launch& launch, std::byte* storage);

  // The order of the input that starts at `address`, or null if that is plain.
  const Panels* panels_at(const std::byte* address) const;

 private:
  std::span<Reading> readings_;
  std::span<const Reading*> in_panels_;  // Ascending by address.
};

// The order of an operand that a kernel can read in panels, or null if that is plain.
inline const Panels* panels_of(const Launch& launch, Pointer weight) {
  return launch.weights != nullptr ? launch.weights->panels_at(weight.in(launch)) : nullptr;
}

}  // namespace tenon::cpu
