// The time that each kernel takes while TN_OPTION_PROFILE is on.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "plan/backend.h"

namespace tenon {

class Profile {
 public:
  // Runs a plan, and records its steps.
  void time(Backend& backend, const Plan& plan, Bindings bindings);

  // What has been recorded since `clear`, as a table or as a Chrome trace.
  std::string report(ProfileFormat format) const;
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  // The table counts every launch, and the trace this many, so that a forgotten profile is bounded.
  static constexpr size_t kMostEvents = size_t{1} << 20;

  struct Total {
    int64_t launches = 0;
    int64_t nanoseconds = 0;
  };
  using Totals = std::map<std::string, Total>;

  struct Event {
    const std::string* kernel;
    size_t thread;
    int64_t start;  // In nanoseconds since `origin_`.
    int64_t nanoseconds;
  };

  void record(const Plan& plan, Clock::time_point start, const std::vector<int64_t>& nanoseconds);
  std::string table() const;
  std::string trace() const;

  mutable std::mutex mutex_;
  const Clock::time_point origin_ = Clock::now();
  Totals totals_;
  std::vector<Event> events_;
  std::map<std::thread::id, size_t> threads_;
};

}  // namespace tenon
