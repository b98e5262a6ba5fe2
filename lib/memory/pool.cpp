#include "memory/pool.h"

#include <algorithm>
#include <bit>
#include <mutex>

#include "base/error.h"
#include "base/os.h"

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#endif

namespace tenon {
namespace {

struct SizeClass {
  size_t index;
  int64_t capacity;
};

SizeClass size_class(size_t bytes) {
  size_t last = std::max<size_t>(bytes, 64) - 1;
  size_t shift = std::bit_width(last) - 3;
  size_t quarter = last >> shift;  // 4 to 7.
  return {4 * shift + quarter - 4, static_cast<int64_t>((quarter + 1) << shift)};
}

// Keeps AddressSanitizer as sharp on recycled memory as it is on fresh.
void mark_usable([[maybe_unused]] const Buffer& buffer, [[maybe_unused]] int64_t capacity,
                 [[maybe_unused]] size_t usable) {
#if defined(__SANITIZE_ADDRESS__)
  if (!buffer.is_on_host()) return;
  ASAN_POISON_MEMORY_REGION(buffer.data(), capacity);
  ASAN_UNPOISON_MEMORY_REGION(buffer.data(), usable);
#endif
}

}  // namespace

Pool::Owner Pool::open(Source source) { return Owner(new Pool(std::move(source))); }

Pool::Owner Pool::open_on_host() {
  Owner pool = open({os::allocate, os::free});
  pool->set_container_bytes(os::container_bytes());
  return pool;
}

void Pool::Close::operator()(Pool* pool) const noexcept {
  pool->set_retain_limit(0);
  pool->leave();
}

Ref<Buffer> Pool::allocate(size_t bytes, Use use) {
  SizeClass size = size_class(bytes);
  std::unique_lock guard(lock_);
  Buffer* buffer = free_lists_[size.index].newest;
  if (buffer != nullptr) {
    unlink(buffer, size.index);
  } else if (source_.on_host) {
    buffer = take_larger(size.index, size.capacity, use);
  }
  if (buffer != nullptr) {
    buffer->references.revive();
    count_live(buffer, bytes, use);
    return Ref<Buffer>::adopt(buffer);
  }
  int64_t excess = source_.on_host ? excess_with(size.capacity) : 0;
  Buffer* surplus = unlink_until(std::max<int64_t>(counters_.retained_bytes - excess, 0));
  if (size.capacity > ceiling_ - counters_.held_bytes) pressure_ = true;
  guard.unlock();
  free_all(surplus);

  buffer = create(bytes, use);
  if (buffer == nullptr) {
    trim();
    buffer = create(bytes, use);
  }
  if (buffer == nullptr) refuse(bytes);
  return Ref<Buffer>::adopt(buffer);
}

void Pool::unlink(Buffer* buffer, size_t index) {
  FreeList& list = free_lists_[index];
  (buffer->previous_ != nullptr ? buffer->previous_->next_ : list.newest) = buffer->next_;
  (buffer->next_ != nullptr ? buffer->next_->previous_ : list.oldest) = buffer->previous_;
  counters_.retained_bytes -= buffer->capacity_;
}

// By how much a new block would take the pool past its budget, or 0.
int64_t Pool::excess_with(int64_t capacity) const {
  constexpr int64_t kLeastSlack = int64_t{16} << 20;
  int64_t peak = std::max(peak_needed_bytes_, needed_bytes_ + capacity);
  int64_t budget =
      std::min(peak + std::max(peak / 16, kLeastSlack), ceiling_ - counters_.reserved_bytes);
  return std::max<int64_t>(counters_.held_bytes - counters_.reserved_bytes + capacity - budget, 0);
}

// A tensor may stay for long, so it takes too large a block only if two classes would otherwise go
// on evicting each other's, and little is wasted so already.
Buffer* Pool::take_larger(size_t index, int64_t capacity, Use use) {
  int64_t live_capacity =
      counters_.held_bytes - counters_.reserved_bytes - counters_.retained_bytes;
  if (use == Use::kTensor && (!evicted_[index] || excess_with(capacity) == 0 ||
                              live_capacity - needed_bytes_ > peak_needed_bytes_ / 4)) {
    return nullptr;
  }
  for (; capacity < counters_.retained_bytes && index < kClasses; ++index) {
    if (Buffer* buffer = free_lists_[index].newest) {
      unlink(buffer, index);
      return buffer;
    }
  }
  return nullptr;
}

void Pool::refuse(size_t bytes) const {
  Counters now = counters();
  int64_t limit = memory_limit();
  fail(Code::kOutOfMemory, "out of memory: ", bytes, " more bytes are needed, with ",
       now.held_bytes, " in use", limit > 0 ? concat(" and a limit of ", limit) : "", ": ",
       now.live_bytes - now.scratch_bytes, " in tensors, ", now.scratch_bytes,
       " in runs' scratch, ",
       now.held_bytes - now.live_bytes - now.retained_bytes - now.reserved_bytes, " in rounding, ",
       now.retained_bytes, " kept for reuse and ", now.reserved_bytes,
       " in caches; the new block would take ", size_class(bytes).capacity);
}

Ref<Buffer> Pool::reserve(int64_t bytes) noexcept {
  std::unique_ptr<Buffer> room(new (std::nothrow) Buffer);
  if (!room) return {};
  if (!try_hold(bytes)) {
    trim();
    if (!try_hold(bytes)) return {};
  }
  room->bytes_ = static_cast<size_t>(bytes);
  room->pool_ = this;
  std::lock_guard guard(lock_);
  counters_.reserved_bytes += bytes;
  ++users_;
  return Ref<Buffer>::adopt(room.release());
}

bool Pool::try_hold(int64_t bytes) {
  std::lock_guard guard(lock_);
  if (bytes > (memory_limit_ > 0 ? memory_limit_ : INT64_MAX) - counters_.held_bytes) return false;
  counters_.held_bytes += bytes;
  return true;
}

// The bytes are held first, since the source is too slow to call under the lock.
Buffer* Pool::create(size_t bytes, Use use) {
  int64_t capacity = size_class(bytes).capacity;
  auto buffer = std::make_unique<Buffer>();
  if (!try_hold(capacity)) return nullptr;
  auto* data = static_cast<std::byte*>(source_.allocate(capacity));
  if (data != nullptr && source_.on_host) os::spare_the_rest(data, bytes, capacity);
  buffer->data_ = data;
  buffer->capacity_ = capacity;
  buffer->on_host_ = source_.on_host;
  buffer->pool_ = this;
  std::lock_guard guard(lock_);
  if (data == nullptr) {
    counters_.held_bytes -= capacity;
    return nullptr;
  }
  ++counters_.allocations;
  count_live(buffer.get(), bytes, use);
  return buffer.release();
}

void Pool::count_live(Buffer* buffer, size_t bytes, Use use) {
  auto count = static_cast<int64_t>(bytes);
  buffer->bytes_ = bytes;
  buffer->is_scratch_ = use == Use::kScratch;
  mark_usable(*buffer, buffer->capacity_, bytes);
  counters_.live_bytes += count;
  counters_.peak_bytes = std::max(counters_.peak_bytes, counters_.live_bytes);
  needed_bytes_ += size_class(bytes).capacity;
  peak_needed_bytes_ = std::max(peak_needed_bytes_, needed_bytes_);
  if (buffer->is_scratch_) {
    counters_.scratch_bytes += count;
  } else {
    growth_ = growth_ + count;
  }
  ++users_;
}

void Pool::recycle(Buffer* buffer) noexcept {
  auto count = static_cast<int64_t>(buffer->bytes_);
  if (buffer->data() == nullptr) {  // It was only reserved.
    std::unique_lock guard(lock_);
    counters_.held_bytes -= count;
    counters_.reserved_bytes -= count;
    guard.unlock();
    delete buffer;
    return leave();
  }
  int64_t capacity = buffer->capacity_;
  mark_usable(*buffer, capacity, 0);
  Buffer* surplus = nullptr;
  {
    std::lock_guard guard(lock_);
    counters_.live_bytes -= count;
    needed_bytes_ -= size_class(buffer->bytes_).capacity;
    if (buffer->is_scratch_) {
      counters_.scratch_bytes -= count;
    } else {
      growth_ = std::max<int64_t>(growth_ - count, 0);
    }
    if (capacity > retain_limit_ || buffer->is_spent_) {
      counters_.held_bytes -= capacity;
      buffer->next_ = nullptr;
      surplus = buffer;
    } else {
      surplus = unlink_until(retain_limit_ - capacity);
      FreeList& list = free_lists_[size_class(capacity).index];
      buffer->released_at_ = ++releases_;
      buffer->previous_ = nullptr;
      buffer->next_ = std::exchange(list.newest, buffer);
      (buffer->next_ != nullptr ? buffer->next_->previous_ : list.oldest) = buffer;
      counters_.retained_bytes += capacity;
    }
    if (surplus == nullptr && users_ > 1) {
      --users_;
      return;
    }
  }
  free_all(surplus);
  leave();
}

// What has gone unused for longest goes first.
Buffer* Pool::unlink_until(int64_t retained_bytes) {
  auto age_of = [](const FreeList& list) {
    return list.oldest != nullptr ? list.oldest->released_at_ : UINT64_MAX;
  };
  Buffer* unlinked = nullptr;
  while (counters_.retained_bytes > retained_bytes) {
    size_t index = std::ranges::min_element(free_lists_, {}, age_of) - free_lists_.begin();
    evicted_[index] = true;
    do {
      Buffer* buffer = free_lists_[index].oldest;
      unlink(buffer, index);
      counters_.held_bytes -= buffer->capacity_;
      buffer->next_ = std::exchange(unlinked, buffer);
    } while (retained_bytes == 0 && free_lists_[index].oldest != nullptr);
  }
  return unlinked;
}

void Pool::free_all(Buffer* list) noexcept {
  while (list != nullptr) {
    std::unique_ptr<Buffer> buffer(std::exchange(list, list->next_));
    mark_usable(*buffer, buffer->capacity_, buffer->capacity_);
    source_.free(buffer->data(), buffer->capacity_);
  }
}

void Pool::leave() noexcept {
  std::unique_lock guard(lock_);
  bool last = --users_ == 0;
  guard.unlock();
  if (last) delete this;
}

void Pool::trim() noexcept {
  std::unique_lock guard(lock_);
  Buffer* surplus = unlink_until(0);
  evicted_.reset();
  guard.unlock();
  free_all(surplus);
}

void Pool::set_memory_limit(int64_t bytes) {
  std::unique_lock guard(lock_);
  memory_limit_ = bytes;
  bool over = bytes > 0 && counters_.held_bytes > bytes;
  guard.unlock();
  if (over) trim();
}

int64_t Pool::memory_limit() const {
  std::lock_guard guard(lock_);
  return memory_limit_;
}

void Pool::set_retain_limit(int64_t bytes) {
  std::unique_lock guard(lock_);
  retain_limit_ = bytes;
  Buffer* surplus = unlink_until(bytes);
  guard.unlock();
  free_all(surplus);
}

int64_t Pool::retain_limit() const {
  std::lock_guard guard(lock_);
  return retain_limit_;
}

Pool::Counters Pool::counters() const {
  std::lock_guard guard(lock_);
  return counters_;
}

// A quarter is left for the rest of the process.
void Pool::set_container_bytes(int64_t bytes) {
  std::lock_guard guard(lock_);
  ceiling_ = bytes - bytes / 4;
}

int64_t Pool::cache_budget(int64_t wanted, int64_t share) const {
  std::lock_guard guard(lock_);
  return std::min(wanted, ceiling_ / share);
}

bool Pool::can_spare(int64_t bytes) const {
  std::lock_guard guard(lock_);
  return bytes <= ceiling_ - peak_needed_bytes_ - counters_.reserved_bytes;
}

void Pool::forget_growth() {
  std::lock_guard guard(lock_);
  growth_ = 0;
}

void Pool::add_growth(int64_t bytes) {
  std::lock_guard guard(lock_);
  growth_ = std::min(growth_ + bytes, INT64_MAX / 2);
}

void Pool::for_each_retained(const std::function<void(std::byte*, size_t)>& visit) {
  std::lock_guard guard(lock_);
  for (const FreeList& list : free_lists_) {
    for (Buffer* buffer = list.newest; buffer != nullptr; buffer = buffer->next_) {
      int64_t capacity = buffer->capacity_;
      mark_usable(*buffer, capacity, capacity);
      visit(buffer->data(), capacity);
      mark_usable(*buffer, capacity, 0);
    }
  }
}

}  // namespace tenon
