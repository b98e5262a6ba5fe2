// Whether a call has been asked to stop. It looks at flags that other threads may raise.
#pragma once

#include <atomic>

#include "base/error.h"
#include "base/small_vector.h"

namespace tenon {

class Cancellation {
 public:
  // The flag must outlast this.
  void watch(const std::atomic<bool>& flag) { flags_.push_back(&flag); }

  bool is_raised() const {
    for (const std::atomic<bool>* flag : flags_) {
      if (flag->load(std::memory_order_relaxed)) return true;
    }
    return false;
  }
  // Throws kCancelled if any flag is up.
  void check() const {
    if (is_raised()) fail(Code::kCancelled, "the scope is cancelled");
  }

 private:
  SmallVector<const std::atomic<bool>*, 8> flags_;
};

}  // namespace tenon
