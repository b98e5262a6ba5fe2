// A quick hash of a few numbers, for tables in memory.
#pragma once

#include <cstdint>

namespace tenon {

class Mixer {
 public:
  // Integers or enumerators.
  template <class... Words>
  void add(Words... words) {
    ((state_ = (state_ ^ (state_ >> 29) ^ static_cast<uint64_t>(words)) * 0x9E3779B97F4A7C15), ...);
  }
  uint32_t hash() const { return static_cast<uint32_t>(state_ >> 32); }

 private:
  uint64_t state_ = 1;
};

}  // namespace tenon
