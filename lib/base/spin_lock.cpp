#include "base/spin_lock.h"

#include <chrono>
#include <thread>

namespace tenon {

// A holder that outlasts the spinning has been preempted. Yielding lets it run, and sleeping does
// so even when it has a lower priority.
void SpinLock::wait_and_lock() {
  constexpr int kSpins = 256;
  constexpr int kYields = 64;
  for (int attempt = 0; held_.load(std::memory_order_relaxed) || !try_lock();) {
    if (attempt == kSpins + kYields) {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    } else if (++attempt > kSpins) {
      std::this_thread::yield();
    }
  }
}

}  // namespace tenon
