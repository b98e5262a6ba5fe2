// Keeps the caller's rounding, flushing and traps away from the library's arithmetic.
#pragma once

#include "base/os.h"

namespace tenon {

// Writing the control register stalls the pipeline, so it is left alone when it is already right.
class StandardFloatMode {
 public:
  explicit StandardFloatMode(bool flush_subnormals = false)
      : wanted_(os::standard_float_control(flush_subnormals)) {
    if (callers_ != wanted_) os::set_float_control(wanted_);
  }
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  ~StandardFloatMode() {
    if (callers_ != wanted_) os::set_float_control(callers_);
  }

 private:
  uint64_t callers_ = os::float_control();
  uint64_t wanted_;
};

}  // namespace tenon
