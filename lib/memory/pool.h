// A device's buffers. Released ones wait in size classes, so that steady work never calls the
// system allocator.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "base/spin_lock.h"
#include "memory/buffer.h"

namespace tenon {

class Pool {
 public:
  // Where memory comes from. `allocate` gives null when there is none.
  struct Source {
    std::function<void*(size_t bytes)> allocate;
    std::function<void(void* memory, size_t bytes)> free;
    bool on_host = true;
  };

  struct Counters {
    int64_t live_bytes = 0;  // As asked for, before rounding to a size class.
    int64_t peak_bytes = 0;
    int64_t retained_bytes = 0;
    int64_t allocations = 0;  // Calls to the source.
  };

  // Buffers may outlive their device, so a closed pool stays until the last one is released.
  struct Close {
    void operator()(Pool* pool) const noexcept;
  };
  using Owner = std::unique_ptr<Pool, Close>;

  static constexpr int64_t kDefaultRetainLimit = int64_t{1} << 30;

  static Owner open(Source source);
  static Owner open_on_host();

  // Uninitialised memory, aligned to 64 bytes. Throws kOutOfMemory, after trimming.
  Ref<Buffer> allocate(size_t bytes);
  // A buffer with no memory, which holds `bytes` of the memory limit for what a cache keeps
  // elsewhere. Null if there is no room for it, after trimming.
  Ref<Buffer> reserve(int64_t bytes) noexcept;
  // Returns all retained memory to the source.
  void trim() noexcept;

  // The most that live, retained and reserved bytes may come to; 0 for no limit.
  void set_memory_limit(int64_t bytes);
  int64_t memory_limit() const;
  void set_retain_limit(int64_t bytes);
  int64_t retain_limit() const;
  Counters counters() const;

  // Calls `visit` on the memory of each retained buffer, under the pool's lock.
  void for_each_retained(const std::function<void(std::byte* memory, size_t bytes)>& visit);

 private:
  friend class Buffer;

  // Four classes to each power of two waste at most a fifth of a buffer.
  static constexpr size_t kClasses = 4 * 64;

  explicit Pool(Source source) : source_(std::move(source)) {}

  Buffer* create(size_t bytes);
  bool try_hold(int64_t bytes);
  void count_live(Buffer* buffer, size_t bytes);
  void recycle(Buffer* buffer) noexcept;
  Buffer* unlink_until(int64_t retained_bytes);
  void free_all(Buffer* list) noexcept;
  void leave() noexcept;

  Source source_;
  mutable SpinLock lock_;
  std::array<Buffer*, kClasses> free_lists_{};
  Counters counters_;
  int64_t held_bytes_ = 0;  // Live and retained, as rounded, and reserved.
  int64_t memory_limit_ = 0;
  int64_t retain_limit_ = kDefaultRetainLimit;
  int64_t users_ = 1;  // The owner, and each live buffer.
};

}  // namespace tenon
