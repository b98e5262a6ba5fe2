// Stable sorts, and their first few.
#pragma once

#include "backend/cuda/launches.h"

namespace tenon::cuda {

// Of the lines of a contiguous x. The results are [outer, kept, inner].
struct Sort {
  Pointer x;
  Pointer values;
  Pointer indices;
  DType dtype;
  Extent extent;
  int64_t kept;
  bool descending;
};

void add_sort(Launches& launches, const Sort& sort);

}  // namespace tenon::cuda
