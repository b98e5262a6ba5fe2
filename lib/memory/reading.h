// Reading a buffer whose elements may move into panels, or out of them. A move fills fresh memory,
// and the old stays until its last reader ends, so no reader or mover waits for another.
#pragma once

#include "memory/buffer.h"

namespace tenon {

// While it lives, the elements stay at `data`, in the order of `panels`. The buffer outlives it.
class Reading {
 public:
  explicit Reading(const Buffer& buffer) noexcept;
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;
  ~Reading() { end(*buffer_, counted_); }

  std::byte* data() const { return own_ ? own_->data() : counted_; }
  const Panels& panels() const { return panels_; }

  // Notes the order that a run would like best, and says whether enough runs in a row have liked it
  // to repay the move. Each move out of panels doubles that number, so no two readers can keep a
  // weight moving between them.
  bool wish_for(const Panels& order) noexcept;
  // Memory for the elements in another order. Throws kOutOfMemory.
  Ref<Buffer> allocate_room() const;
  // Reads from `room` from now on. The buffer takes it too, unless it has moved or is in view.
  void move_to(Ref<Buffer> room, const Panels& order) noexcept;

 private:
  friend class Buffer;
  friend Ref<Buffer> plain_view(const Buffer& buffer);

  static void end(Buffer& buffer, const std::byte* data) noexcept;
  static void end_view(Buffer& view) noexcept;

  Buffer* buffer_;
  std::byte* counted_ = nullptr;  // The memory whose readers this is among.
  Panels panels_;
  Ref<Buffer> own_;
};

// A buffer whose `data` holds the same elements in the plain order, for as long as it lives. It is
// a copy only if they are in panels.
Ref<Buffer> plain_view(const Buffer& buffer);
// Copies the first `bytes` of a host buffer's elements, in the plain order.
void copy_plainly(void* to, const Buffer& from, size_t bytes);

}  // namespace tenon
