// Reading a buffer whose elements may move into panels, or out of them. A move fills fresh memory,
// and the old stays until its last reader ends, so no reader or mover waits for another.
#pragma once

#include <functional>

#include "memory/buffer.h"

namespace tenon {

// While it lives, the elements stay at `data`, in the order of `panels`. The buffer outlives it.
class Reading {
 public:
  explicit Reading(const Buffer& buffer) noexcept;
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;
  ~Reading();

  std::byte* data() const { return own_ ? own_->data() : counted_; }
  const Panels& panels() const { return panels_; }

  // Notes the order that a run would like best, and says whether enough runs in a row have liked it
  // to repay the move. Each move out of panels doubles that number, so no two readers can keep a
  // weight moving between them. Only one reading at a time is told so, and only if memory is ample.
  bool wish_for(const Panels& order) noexcept;
  // Memory for the elements in another order. Throws kOutOfMemory.
  Ref<Buffer> allocate_room() const;
  // Reads from `room` from now on. The buffer takes it too, unless it has moved or is in view.
  void move_to(Ref<Buffer> room, const Panels& order) noexcept;

 private:
  friend class Buffer;
  friend Ref<Buffer> view_if_plain(const Buffer& buffer);

  static void end_view(Buffer& view) noexcept;

  Buffer* buffer_;
  std::byte* counted_ = nullptr;  // The memory whose readers this is among.
  Panels panels_;
  Ref<Buffer> own_;
  bool is_packing_ = false;
};

// A buffer whose `data` holds the same elements in the plain order, for as long as it lives. Null
// if they are in panels.
Ref<Buffer> view_if_plain(const Buffer& buffer);
// These two give the first `bytes` of a host buffer's elements in the plain order, and take nothing
// from its pool. The first gives them piece by piece.
void read_plainly(const Buffer& from, size_t bytes,
                  const std::function<void(const std::byte* piece, size_t bytes)>& take);
void copy_plainly(void* to, const Buffer& from, size_t bytes);

}  // namespace tenon
