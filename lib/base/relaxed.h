// A number that threads may read and write at once, and that orders nothing else.
#pragma once

#include <atomic>

namespace tenon {

template <class T>
class Relaxed {
 public:
  Relaxed(T value) : value_(value) {}

  operator T() const { return value_.load(std::memory_order_relaxed); }
  Relaxed& operator=(T value) {
    value_.store(value, std::memory_order_relaxed);
    return *this;
  }

 private:
  std::atomic<T> value_;
};

}  // namespace tenon
