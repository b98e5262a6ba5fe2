// The errors that every back end words alike.
#pragma once

#include <cstdint>

#include "base/error.h"
#include "graph/index_label.h"
#include "graph/linalg.h"

namespace tenon {

// A window of `window` elements from `index` does not fit an axis.
struct IndexError {
  int64_t index;
  int64_t window;
  int64_t axis;
  int64_t size;
  IndexLabel label;

  bool operator==(const IndexError&) const = default;
};

// Throws the error, in the terms of the op that was recorded.
[[noreturn]] void refuse_index(const IndexError& bad);

// Throws for matrix number `entry` of a batch of that shape, which broke down at `info`.
[[noreturn]] void refuse_matrix(MatrixCheck check, IntSpan batch, int64_t entry, int64_t info);

// `meaning` is such as "flushing subnormals".
inline bool checked_switch(int64_t value, const char* meaning) {
  if (value != 0 && value != 1) {
    fail(Code::kInvalidArgument, "value is ", value, ", but ", meaning, " is 0 or 1");
  }
  return value == 1;
}

}  // namespace tenon
