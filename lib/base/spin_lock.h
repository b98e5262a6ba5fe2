// A lock for sections of a few dozen instructions. Taking it free costs one atomic instruction
// and leaving it none, which is half the price of std::mutex.
#pragma once

#include <atomic>

namespace tenon {

class SpinLock {
 public:
  bool try_lock() { return !held_.exchange(true, std::memory_order_acquire); }
  void lock() {
    if (!try_lock()) wait_and_lock();
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  void wait_and_lock();

  std::atomic<bool> held_{false};
};

}  // namespace tenon
