// What kernels that are bound by memory share: where their operands begin, and how their items are
// cut into ranges for the workers.
#pragma once

#include <algorithm>
#include <cstdint>

#include "backend/cpu/kernel.h"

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

// How many items make a range worth waking a worker for, if each touches about `item_bytes`. Memory
// moves 128 KB in some ten microseconds.
inline int64_t items_per_range(int64_t item_bytes) {
  constexpr int64_t kRangeBytes = int64_t{128} << 10;
  return std::max<int64_t>(kRangeBytes / std::max<int64_t>(item_bytes, 1), 1);
}

inline int64_t range_count(int64_t items, int64_t per_range) {
  return (items + per_range - 1) / per_range;
}

// Calls `task(begin, end)` for ranges that cover [0, items).
template <class Task>
void for_each_range(const Launch& launch, int64_t items, int64_t item_bytes, const Task& task) {
  if (items == 0) return;
  int64_t per_range = items_per_range(item_bytes);
  launch.parallel(range_count(items, per_range), [&](int64_t range, int /*thread*/) {
    task(range * per_range, std::min(items, (range + 1) * per_range));
  });
}

}  // namespace tenon::cpu
