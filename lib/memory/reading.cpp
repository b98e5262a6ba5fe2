#include "memory/reading.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

#include "memory/pool.h"

namespace tenon {
namespace {

constexpr uint8_t kMostPatience = 64;
constexpr size_t kPlainPieceBytes = size_t{256} << 10;

// A move that would fail is not tried, since failing empties the pool.
bool has_room_to_move(const Pool& pool, int64_t bytes) {
  Pool::Counters now = pool.counters();
  int64_t limit = pool.memory_limit();
  int64_t rounded = bytes + bytes / 4;
  return pool.can_spare(bytes) &&
         (limit == 0 || rounded <= limit - now.held_bytes + now.retained_bytes);
}

}  // namespace

// A move changes where the elements lie, and never their values.
Reading::Reading(const Buffer& buffer) noexcept : buffer_(const_cast<Buffer*>(&buffer)) {
  std::lock_guard guard(buffer_->order_lock_);
  ++buffer_->order_.readers;
  counted_ = buffer.data();
  panels_ = buffer.order_.panels;
}

Reading::~Reading() {
  Ref<Buffer> unread;  // Released after the lock.
  std::lock_guard guard(buffer_->order_lock_);
  Buffer::Order& state = buffer_->order_;
  if (is_packing_) state.is_being_packed = false;
  if (counted_ == buffer_->data()) {
    --state.readers;
    return;
  }
  Buffer** link = &state.former;
  while ((*link)->data() != counted_) link = &(*link)->order_.former;
  if (--(*link)->order_.readers > 0) return;
  unread = Ref<Buffer>::adopt(std::exchange(*link, (*link)->order_.former));
}

bool Reading::wish_for(const Panels& order) noexcept {
  bool is_wanted = order != panels_ && !order.is_plain() &&
                   has_room_to_move(*buffer_->pool_, static_cast<int64_t>(buffer_->bytes()));
  std::lock_guard guard(buffer_->order_lock_);
  Buffer::Order& state = buffer_->order_;
  if (!is_wanted || state.views > 0 || state.is_being_packed || counted_ != buffer_->data()) {
    state.wishes = {};
    return false;
  }
  if (++state.wishes[order.is_transposed ? 1 : 0] < state.patience) return false;
  state.wishes = {};
  is_packing_ = state.is_being_packed = true;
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
  room->mark_spent();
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

Ref<Buffer> view_if_plain(const Buffer& buffer) {
  auto shared = Ref<Buffer>::share(const_cast<Buffer*>(&buffer));
  if (!buffer.can_move()) return shared;
  Ref<Buffer> view = Buffer::borrow(nullptr, buffer.bytes(), {});
  std::lock_guard guard(shared->order_lock_);
  if (!buffer.order_.panels.is_plain()) return {};
  ++shared->order_.views;
  view->data_ = buffer.data();
  view->viewed_ = shared;
  return view;
}

void read_plainly(const Buffer& from, size_t bytes,
                  const std::function<void(const std::byte*, size_t)>& take) {
  if (!from.can_move()) return take(from.data(), bytes);
  Reading reading(from);
  const Panels& panels = reading.panels();
  if (panels.is_plain()) return take(reading.data(), bytes);
  auto row_bytes = static_cast<size_t>(panels.plain_columns() * panels.element_bytes);
  std::vector<std::byte> piece(std::max<size_t>(kPlainPieceBytes / row_bytes, 1) * row_bytes);
  for (int64_t row = 0; bytes > 0;) {
    size_t count = std::min(bytes, piece.size());
    for (size_t at = 0; at < count; at += row_bytes) {
      panels.unpack_row(row++, reading.data(), &piece[at]);
    }
    take(piece.data(), count);
    bytes -= count;
  }
}

void copy_plainly(void* to, const Buffer& from, size_t bytes) {
  if (bytes == 0) return;
  auto* next = static_cast<std::byte*>(to);
  read_plainly(from, bytes, [&](const std::byte* piece, size_t count) {
    std::memcpy(std::exchange(next, next + count), piece, count);
  });
}

}  // namespace tenon
