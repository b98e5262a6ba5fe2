// The options that belong to each scope, because recording captures them. They may be read at any
// time, even from an entry that is being reused.
#pragma once

#include <atomic>
#include <cstdint>

#include "graph/attributes.h"

namespace tenon::capi {

class ScopeOptions {
 public:
  bool records_history() const { return records_history_.load(std::memory_order_relaxed); }
  Choices choices() const {
    return {static_cast<Math>(math_.load(std::memory_order_relaxed)),
            static_cast<ConvKernel>(conv_kernel_.load(std::memory_order_relaxed))};
  }

  void set_records_history(bool records) {
    records_history_.store(records, std::memory_order_relaxed);
  }
  void set_math(Math math) { math_.store(static_cast<uint8_t>(math), std::memory_order_relaxed); }
  void set_conv_kernel(ConvKernel kernel) {
    conv_kernel_.store(static_cast<uint8_t>(kernel), std::memory_order_relaxed);
  }

  void inherit(const ScopeOptions& parent) {
    Choices chosen = parent.choices();
    set_records_history(parent.records_history());
    set_math(chosen.math);
    set_conv_kernel(chosen.conv_kernel);
  }

 private:
  // A byte each, which fits them into an entry's padding.
  std::atomic<bool> records_history_{true};
  std::atomic<uint8_t> math_{static_cast<uint8_t>(Choices{}.math)};
  std::atomic<uint8_t> conv_kernel_{static_cast<uint8_t>(Choices{}.conv_kernel)};
};

}  // namespace tenon::capi
