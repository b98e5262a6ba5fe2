// The errors that every back end words alike.
#pragma once

#include <cstdint>

#include "base/error.h"

namespace tenon {

// A window of `window` elements from `index` does not fit an axis.
struct IndexError {
  int64_t index;
  int64_t window;
  int64_t axis;
  int64_t size;

  bool operator==(const IndexError&) const = default;
};

[[noreturn]] inline void refuse_index(const IndexError& bad) {
  fail(Code::kIndexOutOfRange, "index ", bad.index, " is out of range for ",
       bad.window == 1 ? "" : concat("a window of ", bad.window, " in "), "axis ", bad.axis,
       " of size ", bad.size);
}

// `meaning` is such as "flushing subnormals".
inline bool checked_switch(int64_t value, const char* meaning) {
  if (value != 0 && value != 1) {
    fail(Code::kInvalidArgument, "value is ", value, ", but ", meaning, " is 0 or 1");
  }
  return value == 1;
}

}  // namespace tenon
