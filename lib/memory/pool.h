// A device's buffers. Released ones wait in size classes, so that steady work never calls the
// system allocator. On the host, what waits is bounded by the work's own peak.
#pragma once

#include <array>
#include <bitset>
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
    int64_t allocations = 0;    // Calls to the source.
    int64_t scratch_bytes = 0;  // Among the live ones.
    int64_t reserved_bytes = 0;
    int64_t held_bytes = 0;  // Live and retained, as rounded, and reserved.
  };

  // Scratch comes back when a run ends, so any block that is large enough will do.
  enum class Use : bool { kTensor, kScratch };

  // Buffers may outlive their device, so a closed pool stays until the last one is released.
  struct Close {
    void operator()(Pool* pool) const noexcept;
  };
  using Owner = std::unique_ptr<Pool, Close>;

  static constexpr int64_t kDefaultRetainLimit = int64_t{1} << 30;

  static Owner open(Source source);
  static Owner open_on_host();

  // Uninitialised memory, aligned to 64 bytes. Throws kOutOfMemory, after trimming.
  Ref<Buffer> allocate(size_t bytes, Use use = Use::kTensor);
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

  // What the whole process may use. Past most of that the pool keeps less for reuse, and caches get
  // no more room. Tensors are not refused.
  void set_container_bytes(int64_t bytes);
  // The most that a cache may keep if it is to have `wanted`, but no more than a `share`th of the
  // container.
  int64_t cache_budget(int64_t wanted, int64_t share) const;
  // Whether this much more in a cache would leave the container room for the work's peak.
  bool can_spare(int64_t bytes) const;
  // Whether the container has been short of room since the last call.
  bool take_pressure() {
    if (!pressure_) return false;
    pressure_ = false;
    return true;
  }

  // How far tensors' bytes have risen above their lowest since `forget_growth`.
  int64_t growth() const { return growth_; }
  void forget_growth();
  // For tensors whose memory is borrowed.
  void add_growth(int64_t bytes);

  // Calls `visit` on the memory of each retained buffer, under the pool's lock.
  void for_each_retained(const std::function<void(std::byte* memory, size_t bytes)>& visit);

 private:
  friend class Buffer;

  // Four classes to each power of two waste at most a fifth of a buffer.
  static constexpr size_t kClasses = 4 * 64;

  explicit Pool(Source source) : source_(std::move(source)) {}

  struct FreeList {
    Buffer* newest = nullptr;
    Buffer* oldest = nullptr;
  };

  void unlink(Buffer* buffer, size_t index);
  Buffer* take_larger(size_t index, int64_t capacity, Use use);
  int64_t excess_with(int64_t capacity) const;
  [[noreturn]] void refuse(size_t bytes) const;
  Buffer* create(size_t bytes, Use use);
  bool try_hold(int64_t bytes);
  void count_live(Buffer* buffer, size_t bytes, Use use);
  void recycle(Buffer* buffer) noexcept;
  Buffer* unlink_until(int64_t retained_bytes);
  void free_all(Buffer* list) noexcept;
  void leave() noexcept;

  Source source_;
  mutable SpinLock lock_;
  std::array<FreeList, kClasses> free_lists_{};
  std::bitset<kClasses> evicted_;  // The classes that have lost a block for want of room.
  uint64_t releases_ = 0;
  Counters counters_;
  int64_t needed_bytes_ = 0;  // Live, each rounded to its own class.
  int64_t peak_needed_bytes_ = 0;
  int64_t ceiling_ = INT64_MAX;  // The pool's part of the container.
  Relaxed<int64_t> growth_ = 0;
  Relaxed<bool> pressure_ = false;
  int64_t memory_limit_ = 0;
  int64_t retain_limit_ = kDefaultRetainLimit;
  int64_t users_ = 1;  // The owner, and each live buffer.
};

}  // namespace tenon
