#include "base/affinity.h"

#include <dirent.h>
#include <pthread.h>

#include <algorithm>
#include <cstdlib>

#include "base/os.h"

namespace tenon::os {

void CpuSet::add_those_of(pid_t thread) noexcept {
  decltype(cpus_) own{};
  if (sched_getaffinity(thread, sizeof(own), own.data()) != 0) return;  // It has just ended.
  CPU_OR_S(sizeof(cpus_), cpus_.data(), cpus_.data(), own.data());
}

CpuSet CpuSet::of_process() {
  CpuSet set;
  set.add_those_of(0);
  DIR* threads = opendir("/proc/self/task");
  if (threads == nullptr) return set;
  while (const dirent* entry = readdir(threads)) {
    auto thread = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
    if (thread > 0) set.add_those_of(thread);
  }
  closedir(threads);
  return set;
}

int CpuSet::usable_count() const {
  int count = std::max(CPU_COUNT_S(sizeof(cpus_), cpus_.data()), 1);
  return std::min(count, cpu_quota("").value_or(count));
}

// The system refuses only if it has since taken all of them away, and the thread keeps its own.
void CpuSet::give_to(std::thread& thread) const noexcept {
  pthread_setaffinity_np(thread.native_handle(), sizeof(cpus_), cpus_.data());
}

}  // namespace tenon::os
