// Running sums, products and maxima down the rows of a matrix.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"
#include "base/opcode.h"

namespace tenon::cpu {

// The running totals of this many columns fit in 4 KB of stack.
inline constexpr int64_t kScanColumns = 256;

struct ScanBlock {
  std::byte* to;
  const std::byte* from;
  const std::byte* factors;  // Laid out like the others, if the scanner has factors.
  int64_t rows;
  int64_t columns;  // At most kScanColumns.
  int64_t pitch;    // Elements from one row to the next.
};

using Scanner = void (*)(const ScanBlock& block);

// See attr::Scan. Totals are kept in double precision, so that long scans lose nothing.
Scanner scanner(Combiner combiner, bool has_factors, DType dtype);

}  // namespace tenon::cpu
