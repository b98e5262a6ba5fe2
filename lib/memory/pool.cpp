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
void mark_usable([[maybe_unused]] const Buffer& buffer, [[maybe_unused]] size_t usable) {
#if defined(__SANITIZE_ADDRESS__)
  if (!buffer.is_on_host()) return;
  ASAN_POISON_MEMORY_REGION(buffer.data(), size_class(buffer.bytes()).capacity);
  ASAN_UNPOISON_MEMORY_REGION(buffer.data(), usable);
#endif
}

}  // namespace

Pool::Owner Pool::open(Source source) { return Owner(new Pool(std::move(source))); }

Pool::Owner Pool::open_on_host() { return open({os::allocate, os::free}); }

void Pool::Close::operator()(Pool* pool) const noexcept {
  pool->set_retain_limit(0);
  pool->leave();
}

Ref<Buffer> Pool::allocate(size_t bytes) {
  SizeClass size = size_class(bytes);
  {
    std::lock_guard guard(lock_);
    if (Buffer* buffer = free_lists_[size.index]) {
      free_lists_[size.index] = buffer->next_;
      counters_.retained_bytes -= size.capacity;
      buffer->references.revive();
      count_live(buffer, bytes);
      return Ref<Buffer>::adopt(buffer);
    }
  }
  Buffer* buffer = create(bytes);
  if (buffer == nullptr) {
    trim();
    buffer = create(bytes);
  }
  if (buffer == nullptr) {
    int64_t limit = memory_limit();
    fail(Code::kOutOfMemory, "out of memory: ", bytes, " more bytes are needed, with ",
         counters().live_bytes, " in use", limit > 0 ? concat(" and a limit of ", limit) : "");
  }
  return Ref<Buffer>::adopt(buffer);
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
  ++users_;
  return Ref<Buffer>::adopt(room.release());
}

bool Pool::try_hold(int64_t bytes) {
  std::lock_guard guard(lock_);
  if (bytes > (memory_limit_ > 0 ? memory_limit_ : INT64_MAX) - held_bytes_) return false;
  held_bytes_ += bytes;
  return true;
}

// The bytes are held first, since the source is too slow to call under the lock.
Buffer* Pool::create(size_t bytes) {
  int64_t capacity = size_class(bytes).capacity;
  auto buffer = std::make_unique<Buffer>();
  if (!try_hold(capacity)) return nullptr;
  buffer->data_ = static_cast<std::byte*>(source_.allocate(capacity));
  if (buffer->data_ != nullptr && source_.on_host) {
    os::spare_the_rest(buffer->data_, bytes, capacity);
  }
  buffer->on_host_ = source_.on_host;
  buffer->pool_ = this;
  std::lock_guard guard(lock_);
  if (buffer->data_ == nullptr) {
    held_bytes_ -= capacity;
    return nullptr;
  }
  ++counters_.allocations;
  count_live(buffer.get(), bytes);
  return buffer.release();
}

void Pool::count_live(Buffer* buffer, size_t bytes) {
  buffer->bytes_ = bytes;
  mark_usable(*buffer, bytes);
  counters_.live_bytes += static_cast<int64_t>(bytes);
  counters_.peak_bytes = std::max(counters_.peak_bytes, counters_.live_bytes);
  ++users_;
}

void Pool::recycle(Buffer* buffer) noexcept {
  if (buffer->data_ == nullptr) {  // It was only reserved.
    std::unique_lock guard(lock_);
    held_bytes_ -= static_cast<int64_t>(buffer->bytes_);
    guard.unlock();
    delete buffer;
    return leave();
  }
  SizeClass size = size_class(buffer->bytes_);
  mark_usable(*buffer, 0);
  Buffer* surplus = nullptr;
  {
    std::lock_guard guard(lock_);
    counters_.live_bytes -= static_cast<int64_t>(buffer->bytes_);
    if (size.capacity > retain_limit_) {
      held_bytes_ -= size.capacity;
      buffer->next_ = nullptr;
      surplus = buffer;
    } else {
      surplus = unlink_until(retain_limit_ - size.capacity);
      buffer->next_ = std::exchange(free_lists_[size.index], buffer);
      counters_.retained_bytes += size.capacity;
    }
    if (surplus == nullptr && users_ > 1) {
      --users_;
      return;
    }
  }
  free_all(surplus);
  leave();
}

// Largest first, which frees the most for the fewest later allocations.
Buffer* Pool::unlink_until(int64_t retained_bytes) {
  Buffer* list = nullptr;
  for (size_t index = kClasses - 1; counters_.retained_bytes > retained_bytes;) {
    Buffer* buffer = free_lists_[index];
    if (buffer == nullptr) {
      --index;
      continue;
    }
    free_lists_[index] = std::exchange(buffer->next_, list);
    list = buffer;
    int64_t capacity = size_class(buffer->bytes_).capacity;
    counters_.retained_bytes -= capacity;
    held_bytes_ -= capacity;
  }
  return list;
}

void Pool::free_all(Buffer* list) noexcept {
  while (list != nullptr) {
    std::unique_ptr<Buffer> buffer(std::exchange(list, list->next_));
    int64_t capacity = size_class(buffer->bytes_).capacity;
    mark_usable(*buffer, capacity);
    source_.free(buffer->data_, capacity);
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
  guard.unlock();
  free_all(surplus);
}

void Pool::set_memory_limit(int64_t bytes) {
  std::unique_lock guard(lock_);
  memory_limit_ = bytes;
  bool over = bytes > 0 && held_bytes_ > bytes;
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

void Pool::for_each_retained(const std::function<void(std::byte*, size_t)>& visit) {
  std::lock_guard guard(lock_);
  for (Buffer* buffer : free_lists_) {
    for (; buffer != nullptr; buffer = buffer->next_) {
      int64_t capacity = size_class(buffer->bytes_).capacity;
      mark_usable(*buffer, capacity);
      visit(buffer->data_, capacity);
      mark_usable(*buffer, 0);
    }
  }
}

}  // namespace tenon
