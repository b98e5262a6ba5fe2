#include "memory/reading.h"

#include <cstring>
#include <mutex>

#include "memory/pool.h"

namespace tenon {
namespace {

constexpr uint8_t kMostPatience = 64;

void unpack_all(const Reading& reading, std::byte* to) {
  const Panels& panels = reading.panels();
  for (int64_t panel = 0; panel < panels.count(); ++panel) panels.unpack(panel, reading.data(), to);
}

}  // namespace

// A move changes where the elements lie, and never their values.
Reading::Reading(const Buffer& buffer) noexcept : buffer_(const_cast<Buffer*>(&buffer)) {
  std::lock_guard guard(buffer_->order_lock_);
  ++buffer_->order_.readers;
  counted_ = buffer.data();
  panels_ = buffer.order_.panels;
}

void Reading::end(Buffer& buffer, const std::byte* data) noexcept {
  Ref<Buffer> unread;  // Released after the lock.
  std::lock_guard guard(buffer.order_lock_);
  if (data == buffer.data()) {
    --buffer.order_.readers;
    return;
  }
  Buffer** link = &buffer.order_.former;
  while ((*link)->data() != data) link = &(*link)->order_.former;
  if (--(*link)->order_.readers > 0) return;
  unread = Ref<Buffer>::adopt(std::exchange(*link, (*link)->order_.former));
}

bool Reading::wish_for(const Panels& order) noexcept {
  std::lock_guard guard(buffer_->order_lock_);
  Buffer::Order& state = buffer_->order_;
  if (order == panels_ || order.is_plain() || state.views > 0) {
    state.wishes = {};
    return false;
  }
  if (++state.wishes[order.is_transposed ? 1 : 0] < state.patience) return false;
  state.wishes = {};
  return true;
}

Ref<Buffer> Reading::allocate_room() const { return buffer_->pool_->allocate(buffer_->bytes()); }

void Reading::move_to(Ref<Buffer> room, const Panels& order) noexcept {
  panels_ = order;
  std::unique_lock guard(buffer_->order_lock_);
  Buffer::Order& state = buffer_->order_;
  if (own_ || counted_ != buffer_->data() || state.views > 0) {
    guard.unlock();
    own_ = std::move(room);
    return;
  }
  if (!state.panels.is_plain()) state.patience = std::min<int>(2 * state.patience, kMostPatience);
  state.panels = order;
  room->data_ = std::exchange(counted_, room->data());
  buffer_->data_ = counted_;
  std::swap(buffer_->capacity_, room->capacity_);
  room->is_spent_ = true;
  room->order_.readers = std::exchange(state.readers, 1) - 1;
  if (room->order_.readers == 0) return;
  room->order_.former = state.former;
  state.former = room.leak();
}

void Reading::end_view(Buffer& view) noexcept {
  {
    std::lock_guard guard(view.viewed_->order_lock_);
    --view.viewed_->order_.views;
  }
  view.viewed_ = {};
}

Ref<Buffer> plain_view(const Buffer& buffer) {
  auto shared = Ref<Buffer>::share(const_cast<Buffer*>(&buffer));
  if (!buffer.can_move()) return shared;
  Ref<Buffer> view = Buffer::borrow(nullptr, buffer.bytes(), {});
  {
    std::lock_guard guard(shared->order_lock_);
    if (buffer.order_.panels.is_plain()) {
      ++shared->order_.views;
      view->data_ = buffer.data();
      view->viewed_ = shared;
      return view;
    }
  }
  Ref<Buffer> copy = buffer.pool_->allocate(buffer.bytes());
  copy->is_spent_ = true;
  copy_plainly(copy->data(), buffer, buffer.bytes());
  return copy;
}

void copy_plainly(void* to, const Buffer& from, size_t bytes) {
  if (bytes == 0) return;
  if (!from.can_move()) {
    std::memcpy(to, from.data(), bytes);
    return;
  }
  Reading reading(from);
  if (reading.panels().is_plain()) {
    std::memcpy(to, reading.data(), bytes);
  } else if (bytes == from.bytes()) {
    unpack_all(reading, static_cast<std::byte*>(to));
  } else {
    Ref<Buffer> whole = reading.allocate_room();
    unpack_all(reading, whole->data());
    std::memcpy(to, whole->data(), bytes);
  }
}

}  // namespace tenon
