#include "io/host_threads.h"

#include <atomic>
#include <exception>
#include <mutex>

namespace tenon::io {

HostThreads::HostThreads(Device& device, uint64_t bytes) {
  constexpr uint64_t kLeastSharedBytes = 1 << 20;
  bool is_shared = bytes >= kLeastSharedBytes && device.backend().place().is_host();
  workers_.set_threads(is_shared ? device.option(Option::kThreads) : 1);
}

void HostThreads::run(int64_t count, const std::function<void(int64_t)>& task) {
  std::mutex mutex;
  std::exception_ptr error;
  std::atomic<int64_t> failed = count;
  workers_.run(count, workers_.threads(), [&](int64_t number, int /*thread*/) {
    try {
      if (number < failed) task(number);
    } catch (...) {
      std::lock_guard guard(mutex);
      if (number > failed) return;
      failed = number;
      error = std::current_exception();
    }
  });
  if (error) std::rethrow_exception(error);
}

}  // namespace tenon::io
