// The processors that threads may run on.
#pragma once

#include <sched.h>

#include <array>
#include <thread>

namespace tenon::os {

class CpuSet {
 public:
  // Linux gives only threads an affinity, so a process has the CPUs that any of its threads has.
  // One pinned thread does not narrow them, and a launcher such as taskset does.
  static CpuSet of_process();

  // How many threads can compute at once, given the cgroup's quota. At least 1.
  int usable_count() const;
  // Lets a thread run on all of these, whichever it inherited from the thread that started it.
  void give_to(std::thread& thread) const noexcept;

 private:
  void add_those_of(pid_t thread) noexcept;

  std::array<cpu_set_t, 8> cpus_{};  // One set holds only 1,024 CPUs.
};

}  // namespace tenon::os
