// In which orders a plan's kernels can read its inputs, and so whether a weight may lie in panels.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/heap.h"
#include "memory/panels.h"

namespace tenon {

// A kernel's reading of a whole input, which it can do in the plain order and in some others.
struct WeightUse {
  enum class Kind : uint8_t {
    kOwnPanels,  // Reads only `panels`.
    kAnyPanels,  // Reads those best, and also others of the same matrices, or of their transposes.
    kRows,       // Copies rows of the matrix that `panels` describes, and has no wish.
  };

  bool can_read(const Panels& order) const;
  bool operator==(const WeightUse&) const = default;

  Panels panels;
  Kind kind = Kind::kAnyPanels;
  uint32_t slot = 0;
};

class WeightUses {
 public:
  void add(const WeightUse& use);
  void add_plain(uint32_t slot);
  // Forgets the uses that a plain one overrules.
  void finish();

  bool is_plain(uint32_t slot) const { return slot < plain_.size() && plain_[slot]; }
  std::span<const WeightUse> of(uint32_t slot) const;
  bool can_read(uint32_t slot, const Panels& order) const;
  // The best order for a slot of this size that every kernel can read. It may be the plain one.
  Panels best_order(uint32_t slot, int64_t bytes) const;

  size_t heap_bytes() const { return heap_bytes_of(uses_) + heap_block(plain_.capacity() / 8); }

 private:
  std::vector<WeightUse> uses_;  // Ascending by slot.
  std::vector<bool> plain_;      // By slot.
};

}  // namespace tenon
