// Threads for the long work that loading and quantising do outside any plan.
#pragma once

#include <functional>

#include "memory/workers.h"
#include "runtime/device.h"

namespace tenon::io {

// They are their own, so the device's go on serving its runs.
class HostThreads {
 public:
  // As many as a CPU device has, if there are enough bytes to repay starting them. Otherwise one.
  HostThreads(Device& device, uint64_t bytes);

  // Calls `task` with each number below `count`. If any throws, this throws the error of the first.
  void run(int64_t count, const std::function<void(int64_t)>& task);

 private:
  Workers workers_;
};

}  // namespace tenon::io
