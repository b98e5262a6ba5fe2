// A plan: a flat list of kernel launches over numbered slots of memory.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/heap.h"
#include "base/scalar.h"
#include "graph/tensor.h"
#include "memory/run_queue.h"
#include "plan/weight_uses.h"

namespace tenon {

// A group, built. Only the back end that made it knows what it holds. It is immutable, since
// threads share plans.
class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  size_t retained_bytes = 0;  // The heap that it keeps, itself included, but not its summary.
  std::string summary;        // Of its group.
};

// Builds a kernel, and counts its size and its `heap_bytes()`, if it has that method.
template <class Derived, class... Arguments>
std::unique_ptr<Derived> make_kernel(Arguments&&... arguments) {
  auto kernel = std::make_unique<Derived>(std::forward<Arguments>(arguments)...);
  kernel->retained_bytes += heap_block(sizeof(Derived)) + heap_bytes_of(*kernel);
  return kernel;
}

struct Location {
  uint32_t slot;
  int64_t offset;  // In bytes.
};

// Steps that differ only in where their operands lie may share a kernel. Its slot i then starts at
// the step's location i. A step with no locations has a kernel over the plan's own slots.
struct Step {
  static constexpr uint32_t kMostLocations = 64;

  const Kernel* kernel = nullptr;
  uint32_t first_location = 0;
  uint32_t location_count = 0;
};

// Puts back the part of a variable that a step wrote in place, if a later step fails.
struct Undo {
  size_t step;
  std::unique_ptr<Kernel> kernel;
};

// The slots are the scalar table, the arena that holds every temporary, the inputs, and then the
// outputs.
struct Plan {
  static constexpr uint32_t kScalarSlot = 0;
  static constexpr uint32_t kArenaSlot = 1;
  static constexpr uint32_t kFirstInputSlot = 2;
  static constexpr size_t kScalarBytes = 8;  // Of each entry in the scalar table.
  static constexpr int64_t kAlignment = 64;  // Of each temporary, and of a body's slots.

  // An entry of the scalar table that each run fills with one of its scalars, converted.
  struct ScalarUse {
    uint32_t entry;
    uint32_t scalar;
    DType dtype;
  };

  struct Output {
    int64_t bytes;
    // The input whose buffer it may take over if nothing else shares that, or -1. Such an output
    // is written after every step that can fail, or has an Undo.
    int32_t overwrites = -1;
    // The input that holds the old value of the variable that it replaces, or -1.
    int32_t replaces = -1;
    bool is_edit = false;  // It changes only a part of the input that it overwrites.
  };

  uint32_t first_output_slot() const { return kFirstInputSlot + input_count; }
  const Kernel* keep(std::unique_ptr<Kernel> kernel) {
    return kernels.emplace_back(std::move(kernel)).get();
  }
  // Gives back the room that its lists have no use for.
  void shrink();
  size_t retained_bytes() const;

  uint32_t input_count = 0;
  std::vector<Output> outputs;
  std::vector<uint32_t> results;       // The slot of each tensor asked for: an output or an input.
  std::vector<uint64_t> scalar_table;  // With the plan's literals in place.
  std::vector<ScalarUse> scalar_uses;
  int64_t arena_bytes = 0;
  std::vector<Step> steps;
  std::vector<Location> locations;
  std::vector<std::unique_ptr<Kernel>> kernels;  // Of the steps.
  std::vector<Undo> undos;
  WeightUses weights;  // For a back end that moves weights into panels.
  Load load;
  // A run may stop before each of this many steps: none before it overwrites without an Undo.
  size_t cancellable_steps = 0;
  std::unique_ptr<Kernel> linked;  // What the back end keeps for the plan as a whole, if anything.
  // The most that any step needs while it runs: once, and again for each thread.
  int64_t workspace_bytes = 0;
  int64_t thread_workspace_bytes = 0;
};

}  // namespace tenon
