#include "memory/buffer.h"

#include "memory/pool.h"
#include "memory/reading.h"

namespace tenon {
namespace {

// Process-wide, because borrowed memory may outlive every device.
constinit std::atomic<Buffer*> due{nullptr};

}  // namespace

Ref<Buffer> Buffer::borrow(const void* data, size_t bytes, Releaser releaser, bool on_host) {
  auto buffer = Ref<Buffer>::adopt(new Buffer);
  buffer->data_ = static_cast<std::byte*>(const_cast<void*>(data));
  buffer->bytes_ = bytes;
  buffer->on_host_ = on_host;
  buffer->releaser_ = releaser;
  return buffer;
}

void Buffer::destroy(Buffer* buffer) noexcept {
  buffer->forget_derived();
  if (buffer->can_move()) buffer->order_ = {};
  if (buffer->viewed_) Reading::end_view(*buffer);
  if (buffer->pool_ != nullptr) {
    buffer->pool_->recycle(buffer);
  } else if (buffer->releaser_.callback == nullptr) {
    delete buffer;
  } else {
    buffer->next_ = due.load(std::memory_order_relaxed);
    while (!due.compare_exchange_weak(buffer->next_, buffer, std::memory_order_release)) {
    }
  }
}

void run_due_releasers() noexcept {
  while (due.load(std::memory_order_relaxed) != nullptr) {
    for (Buffer* next = due.exchange(nullptr, std::memory_order_acquire); next != nullptr;) {
      std::unique_ptr<Buffer> buffer(std::exchange(next, next->next_));
      buffer->releaser_.callback(buffer->releaser_.user);
    }
  }
}

void forget_due_releasers() noexcept { due.store(nullptr, std::memory_order_relaxed); }

}  // namespace tenon
