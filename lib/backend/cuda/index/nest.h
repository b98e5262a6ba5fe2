// Builds the nests of loops that kernels which move elements walk.
#pragma once

#include "backend/cuda/launches.h"
#include "base/collapse.h"
#include "kernels/cuda/movement.h"

namespace tenon::cuda {

struct NestBuilder : CollapsedAxes<Offsets> {
  int depth() const { return count == 1 ? 0 : static_cast<int>(axes.size()); }

  // How many elements can move as one aligned word of up to 16 bytes, between these two operands.
  // The number also divides `others`, which may be several numbers' bits together.
  int64_t widest_word(const Operand& whole, const Operand& part, int64_t others = 0) const;
  // Counts in words of that many elements from now on.
  void widen(int64_t width);

  void write_levels(Level* levels) const;
  Nest nest() const;
};

}  // namespace tenon::cuda
