// What kernels that are bound by memory share: where their operands begin, and how their items are
// cut into ranges for the workers.
#pragma once

#include <cstdint>

#include "backend/cpu/kernel.h"
#include "backend/cpu/pieces.h"

namespace tenon::cpu {

// An operand's first element, for a kernel that has folded the shape and strides into its loops.
struct Place {
  Place(const Operand& operand) : slot(operand.slot), offset(operand.offset) {}

  template <class T = std::byte>
  T* in(const Launch& launch) const {
    return reinterpret_cast<T*>(launch.address(slot, offset));
  }

  uint32_t slot;
  int64_t offset;
};

// Calls `task(begin, end)` for ranges that cover [0, items). Moving a byte counts as one unit of
// work.
template <class Task>
void for_each_range(const Launch& launch, int64_t items, int64_t item_bytes, const Task& task) {
  if (items == 0) return;
  if (items * item_bytes <= kPieceWork) return task(0, items);  // Spares small work the divisions.
  Pieces pieces = Pieces::by_work(item_bytes, items);
  launch.parallel(pieces.count, [&](int64_t piece, int /*thread*/) {
    task(pieces.first(piece), pieces.first(piece) + pieces.size_of(piece));
  });
}

}  // namespace tenon::cpu
