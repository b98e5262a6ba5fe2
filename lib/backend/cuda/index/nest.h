// Builds the nests of loops that kernels which move elements walk.
#pragma once

#include <vector>

#include "backend/cuda/launches.h"
#include "kernels/cuda/movement.h"

namespace tenon::cuda {

class NestBuilder {
 public:
  // Adds a loop inside the rest. One that continues the loop around it merges into that one.
  void add(int64_t size, const Offsets& strides);

  int64_t count() const { return count_; }
  int depth() const { return static_cast<int>(loops_.size()); }

  // How many elements can move as one aligned word of up to 16 bytes, between these two operands.
  // The number also divides `others`, which may be several numbers' bits together.
  int64_t widest_word(const Operand& whole, const Operand& part, int64_t others = 0) const;
  // Counts in words of that many elements from now on.
  void widen(int64_t width);

  void write_levels(Level* levels) const;
  Nest nest() const;

 private:
  struct Loop {
    int64_t size;
    Offsets strides;
  };

  std::vector<Loop> loops_;
  int64_t count_ = 1;
};

}  // namespace tenon::cuda
