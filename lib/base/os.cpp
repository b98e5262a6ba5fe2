#include "base/os.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>
#include <utility>

namespace tenon::os {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20;

// The start of a small file of the kernel's, or nothing.
std::string read_text(const std::string& path) {
  std::string text(4096, '\0');
  std::FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) return {};
  text.resize(std::fread(text.data(), 1, text.size(), file));
  std::fclose(file);
  return text;
}

// The process's path in the hierarchy whose line of /proc/self/cgroup holds `marker`.
std::string cgroup_path(const std::string& memberships, const char* marker) {
  size_t start = memberships.find(marker);
  if (start != std::string::npos) start = memberships.find('/', start);
  if (start == std::string::npos) return {};
  return memberships.substr(start, memberships.find('\n', start) - start);
}

// From the text "QUOTA PERIOD", in which no limit is "max" or -1.
std::optional<int> parse_quota(const std::string& text) {
  char* rest = nullptr;
  int64_t quota = std::strtoll(text.c_str(), &rest, 10);
  int64_t period = std::strtoll(rest, nullptr, 10);
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<int64_t>((quota - 1) / period + 1, INT32_MAX));
}

// Blocks every signal in this thread, and so in the threads that it starts.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

void* allocate(size_t bytes) noexcept {
  bool huge = bytes >= kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : kCacheLine, bytes) != 0) return nullptr;
  if (huge) madvise(memory, bytes, MADV_HUGEPAGE);  // Advice: a refusal costs only speed.
  return memory;
}

void discard_pages(void* memory, size_t bytes) noexcept {
  auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  if (std::align(page, page, memory, bytes) == nullptr) return;
  madvise(memory, bytes / page * page, MADV_DONTNEED);
}

void free(void* memory, size_t bytes) noexcept {
  constexpr size_t kSmallestReturned = size_t{256} << 10;
  if (bytes >= kSmallestReturned) discard_pages(memory, bytes);
  std::free(memory);
}

void trim_heap() noexcept {
#if defined(__GLIBC__)
  malloc_trim(0);
#endif
}

void spare_the_rest(void* memory, size_t used, size_t bytes) noexcept {
  size_t last = used / kHugePage * kHugePage;
  bool is_wasteful = last + kHugePage <= bytes && used - last < kHugePage / 4 * 3;
  if (is_wasteful) madvise(static_cast<std::byte*>(memory) + last, bytes - last, MADV_NOHUGEPAGE);
}

void discard(void* memory, size_t bytes) noexcept {
  if (std::align(kHugePage, kHugePage, memory, bytes) == nullptr) return;
  madvise(memory, bytes / kHugePage * kHugePage, MADV_DONTNEED);
}

void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  if (pthread_atfork(before, in_parent, in_child) != 0) throw std::bad_alloc();
}

std::optional<int> cpu_quota(const std::string& root) {
  std::string memberships = read_text(root + "/proc/self/cgroup");
  memberships.insert(memberships.begin(), '\n');
  std::optional<int> least;
  // An ancestor's limit binds too, and a container sees its own group as the root.
  auto climb = [&](std::string path, const auto& read_quota) {
    for (;; path.resize(path.rfind('/'))) {
      std::optional<int> quota = parse_quota(read_quota(path));
      if (quota && (!least || *quota < *least)) least = quota;
      if (path.empty()) return;
    }
  };
  climb(cgroup_path(memberships, "\n0::"), [&](const std::string& path) {
    return read_text(root + "/sys/fs/cgroup" + path + "/cpu.max");
  });
  std::string version1 = cgroup_path(memberships, ":cpu,");
  if (version1.empty()) version1 = cgroup_path(memberships, "cpu:");
  climb(version1, [&](const std::string& path) {
    std::string stem = root + "/sys/fs/cgroup/cpu" + path + "/cpu.cfs_";
    return read_text(stem + "quota_us") + read_text(stem + "period_us");
  });
  return least;
}

std::optional<int64_t> memory_quota(const std::string& root) {
  // Version 1 writes "no limit" as the largest number that it can.
  constexpr int64_t kNoLimit = int64_t{1} << 60;
  std::string memberships = read_text(root + "/proc/self/cgroup");
  memberships.insert(memberships.begin(), '\n');
  int64_t least = kNoLimit;
  auto climb = [&](const char* hierarchy, std::string path, const char* file) {
    for (;; path.resize(path.rfind('/'))) {
      std::string name = root;
      name.append(hierarchy).append(path).append(file);
      int64_t bytes = std::strtoll(read_text(name).c_str(), nullptr, 10);
      if (bytes > 0) least = std::min(least, bytes);
      if (path.empty()) return;
    }
  };
  for (const char* file : {"/memory.max", "/memory.high"}) {
    climb("/sys/fs/cgroup", cgroup_path(memberships, "\n0::"), file);
  }
  std::string version1 = cgroup_path(memberships, "memory:");
  if (version1.empty()) version1 = cgroup_path(memberships, "memory,");
  climb("/sys/fs/cgroup/memory", version1, "/memory.limit_in_bytes");
  return least < kNoLimit ? std::optional(least) : std::nullopt;
}

int64_t container_bytes() {
  static constinit std::atomic<int64_t> bytes{0};  // With no guard, as below.
  if (bytes.load(std::memory_order_relaxed) == 0) {
    bytes.store(memory_quota("").value_or(INT64_MAX), std::memory_order_relaxed);
  }
  return bytes.load(std::memory_order_relaxed);
}

// sysconf knows nothing on AArch64, and on x86 runs instructions that are slow under a hypervisor.
int64_t level2_cache_bytes() {
  // With no guard, which a child forked during the first call would wait on for ever.
  static constinit std::atomic<int64_t> bytes{0};
  if (bytes.load(std::memory_order_relaxed) == 0) {
    std::string size = read_text("/sys/devices/system/cpu/cpu0/cache/index2/size");
    int64_t kibibytes = std::strtoll(size.c_str(), nullptr, 10);
    bytes.store((kibibytes > 0 ? kibibytes : 512) << 10, std::memory_order_relaxed);
  }
  return bytes.load(std::memory_order_relaxed);
}

std::thread start_thread(std::function<void()> body) {
  SignalsBlocked blocked;
  return std::thread(std::move(body));
}

#if defined(__x86_64__)

void set_float_control(uint64_t control) noexcept {
  __builtin_ia32_ldmxcsr(static_cast<uint32_t>(control) |
                         (__builtin_ia32_stmxcsr() & kExceptionFlags));
}

void relax() noexcept { __builtin_ia32_pause(); }

#else

void set_float_control(uint64_t control) noexcept { asm volatile("msr fpcr, %0" ::"r"(control)); }

void relax() noexcept { asm volatile("isb"); }

#endif

}  // namespace tenon::os
