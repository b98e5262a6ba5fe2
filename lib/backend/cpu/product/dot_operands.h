// Reading a product's operands where they are not matrices of floats: a weight that lies in panels,
// and integers that are narrower than the sums.
#pragma once

#include "backend/cpu/product/dot_schedule.h"

namespace tenon::cpu {

// The panels in which the tiles would read `b`, if it is a whole run of dense matrices.
std::optional<Panels> own_panels(const DotProblem& problem, const DotSchedule& schedule,
                                 int64_t lanes);

// A product's `b`, as a buffer that lies in panels of it or of its transpose.
struct PanelledMatrix {
  // As MatmulKernels::pack, for a block whose first column starts a vector.
  void pack(const MatmulKernels& kernels, int64_t result_bytes, int64_t item, int64_t first_row,
            int64_t rows, int64_t first_column, int64_t columns, std::byte* to,
            int64_t to_stride) const;
  // Adds what `pack` reads of such a block, at a pace that takes about so many tiles.
  void prefetch(int64_t item, int64_t first_row, int64_t rows, int64_t first_column,
                int64_t columns, int64_t tiles, Prefetcher& prefetcher) const;

  const std::byte* data;
  DType dtype;
  const Panels& panels;
  bool is_turned;  // The panels are those of its transpose.
};

inline bool is_narrow_integer(DType dtype) {
  return category(dtype) <= Category::kInteger && size_of(dtype) < 8;
}

// MatmulKernels::pack from a matrix of narrow integers, for sums of type `dtype`.
void pack_integers(DType dtype, int64_t lanes, const Matrix& from, int64_t rows, int64_t columns,
                   std::byte* to, int64_t to_stride);

}  // namespace tenon::cpu
