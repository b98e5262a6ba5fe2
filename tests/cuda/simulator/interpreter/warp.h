// What a running instruction can see: its warp's registers, and the warp's block.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <type_traits>
#include <vector>

#include "interpreter/fault.h"
#include "interpreter/kernel.h"
#include "interpreter/shared_memory.h"

namespace simulator {

// How a register holds a T. A value narrower than 32 bits may have anything above it.
template <class T>
using Stored = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T>
using Lanes = std::array<T, kLanes>;

template <class T>
T from_stored(Stored<T> bits) {
  if constexpr (std::is_floating_point_v<T>)
    return std::bit_cast<T>(bits);
  else
    return static_cast<T>(bits);
}

template <class T>
Stored<T> to_stored(T value) {
  if constexpr (std::is_floating_point_v<T>)
    return std::bit_cast<Stored<T>>(value);
  else
    return static_cast<Stored<T>>(value);
}

// A table, because loops over it vectorise where shifts by the lane do not.
inline constexpr Lanes<Mask> kLaneBits = [] {
  Lanes<Mask> bits{};
  for (int lane = 0; lane < kLanes; ++lane) bits[lane] = Mask{1} << lane;
  return bits;
}();

template <class Visit>
void for_each_lane(Mask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

// Likewise, and tells a Fault which lane it came from.
template <class Visit>
void blame_each_lane(Mask lanes, Visit visit) {
  try {
    for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
  } catch (Fault& fault) {
    fault.lane = std::countr_zero(lanes);
    throw;
  }
}

struct Block {
  // The threads that brought a predicate to a barrier, and those for which it held.
  struct Tally {
    uint32_t threads = 0;
    uint32_t ayes = 0;
  };

  const Kernel& kernel;
  const Launch& launch;
  Memory& memory;
  Statistics& statistics;
  SharedMemory shared;
  Tally arriving;
  Tally passed;
};

struct alignas(64) RowStorage {
  Lanes<uint32_t> lanes;
};

struct Warp {
  // A thread's cp.async copies that it has not yet waited for, oldest first.
  struct Copies {
    struct Copy {
      uint32_t offset;
      uint32_t bytes;
      uint32_t group;
    };
    std::vector<Copy> pending;
    uint32_t groups = 0;
  };

  RowStorage* rows = nullptr;
  Block* block = nullptr;
  uint32_t index = 0;
  std::vector<std::byte> local;  // Each lane's frame in turn.
  Lanes<Copies> copies;

  template <class T>
  Stored<T>* row(Row number) const {
    return reinterpret_cast<Stored<T>*>(rows + number);
  }

  Mask lanes_where(Row predicate) const {
    const uint32_t* values = row<bool>(predicate);
    Mask mask = 0;
    for (int lane = 0; lane < kLanes; ++lane) mask |= values[lane] != 0 ? kLaneBits[lane] : 0;
    return mask;
  }

  // Writes the active lanes of a register.
  template <class Bits>
  void commit(Row number, const Lanes<Bits>& values, Mask active) const {
    if (active == kAllLanes) {
      std::memcpy(row<Bits>(number), values.data(), sizeof values);
    } else {
      blend(row<Bits>(number), values.data(), active);
    }
  }

  template <class Bits>
  void broadcast(Row number, Bits value, Mask active = kAllLanes) const {
    Lanes<Bits> values;
    values.fill(value);
    commit(number, values, active);
  }

 private:
  template <class Bits>
  [[gnu::noinline]] static void blend(Bits* __restrict to, const Bits* from, Mask active) {
    for (int lane = 0; lane < kLanes; ++lane) {
      const Bits chosen = (active & kLaneBits[lane]) != 0 ? ~Bits{0} : 0;
      to[lane] = (from[lane] & chosen) | (to[lane] & ~chosen);
    }
  }
};

}  // namespace simulator
