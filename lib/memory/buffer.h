// A block of device memory: from a pool, or borrowed from the caller.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/ref.h"
#include "base/relaxed.h"
#include "base/spin_lock.h"
#include "memory/panels.h"

namespace tenon {

class Pool;

// Hands borrowed memory back to its owner.
struct Releaser {
  void (*callback)(uint64_t user) = nullptr;
  uint64_t user = 0;
};

class Buffer {
 public:
  static constexpr int64_t kSmallestMovable = int64_t{64} << 10;

  // Borrowed memory is never written. `releaser` falls due when the last reference goes, and runs
  // in the next `run_due_releasers`. If this throws, it never runs.
  static Ref<Buffer> borrow(const void* data, size_t bytes, Releaser releaser, bool on_host = true);
  static void destroy(Buffer* buffer) noexcept;

  // Once a plan has read a buffer that `can_move`, its elements may lie elsewhere and in another
  // order. So whoever did not just allocate it goes through memory/reading.h.
  std::byte* data() const { return data_; }
  bool can_move() const { return bytes_ >= kSmallestMovable && on_host_ && pool_ != nullptr; }
  size_t bytes() const { return bytes_; }
  bool is_borrowed() const { return pool_ == nullptr; }
  bool is_from(const Pool* pool) const { return pool_ != nullptr && pool_ == pool; }
  // Whether the processor can read `data`.
  bool is_on_host() const { return on_host_; }

  // No later request is likely to want its memory, so the pool will not keep that.
  void mark_spent() { is_spent_ = true; }

  // Call before overwriting a buffer that has been read.
  void forget_derived() noexcept {
    derived.reset();
    unchanged_reads.store(0, std::memory_order_relaxed);
  }

  RefCount references;

  // What the back end has made from the contents, such as packed weights, and how often it has
  // seen them. Only the back end whose pool it is from may touch them, under its own lock.
  std::shared_ptr<void> derived;
  std::atomic<uint32_t> unchanged_reads{0};
  uint64_t last_read = 0;

 private:
  friend class Pool;
  friend class Reading;
  friend Ref<Buffer> view_if_plain(const Buffer& buffer);
  friend void run_due_releasers() noexcept;

  struct Order {
    Panels panels;
    Buffer* former = nullptr;  // A list of the memory that it has left, and that is still read.
    uint32_t readers = 0;      // Of `data_`.
    uint32_t views = 0;
    std::array<uint8_t, 2> wishes{};  // For other panels, by `is_transposed`.
    uint8_t patience = 2;
    bool is_being_packed = false;
  };

  Relaxed<std::byte*> data_ = nullptr;
  size_t bytes_ = 0;
  int64_t capacity_ = 0;
  bool on_host_ = true;
  bool is_scratch_ = false;
  bool is_spent_ = false;
  SpinLock order_lock_;
  Order order_;
  Ref<Buffer> viewed_;  // See view_if_plain.
  Pool* pool_ = nullptr;
  Releaser releaser_;
  Buffer* next_ = nullptr;  // In a pool's free list, or among the due releasers.
  Buffer* previous_ = nullptr;
  uint64_t released_at_ = 0;
};

// Runs callers' code, so only blocking ABI functions call it, with no lock held.
void run_due_releasers() noexcept;
// For a forked child, which must not hand back what its parent still owns.
void forget_due_releasers() noexcept;

}  // namespace tenon
