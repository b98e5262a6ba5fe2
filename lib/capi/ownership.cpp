#include "capi/ownership.h"

#include <algorithm>
#include <tuple>

#include "base/os.h"
#include "capi/permanent.h"
#include "runtime/device.h"

namespace tenon::capi {
namespace {

// Enough for a large training step, and few enough that a device cannot starve the others.
constexpr int kMaxSpareSlots = 16384;
// Spreads the cost of the lock thin, and still holds it for under a microsecond.
constexpr size_t kReleaseBatch = 64;

constinit Root ownerless;
constinit std::atomic<Slot*> deferred{nullptr};
constinit std::atomic<bool> prepared_for_forks{false};

void start_afresh_in_child() {
  table::abandon();
  new (&ownerless) Root;
  deferred.store(nullptr, std::memory_order_relaxed);
  forget_due_releasers();
}

// Threads that race here register the handler twice, which is harmless. A static's guard is not:
// a child that was forked while another thread held it would wait for ever.
void prepare_for_forks() {
  if (prepared_for_forks.load(std::memory_order_acquire)) return;
  os::around_fork(nullptr, nullptr, start_afresh_in_child);
  prepared_for_forks.store(true, std::memory_order_release);
}

// Needs the root's lock.
Slot& take_slot(Root& root) {
  Slot* slot = root.spare;
  if (slot != nullptr) {
    root.spare = slot->next;
    --root.spare_count;
  } else {
    slot = &table::take();
  }
  ++root.slots_in_use;
  slot->root = &root;
  return *slot;
}

// Needs the root's lock. `owner` is live, or null.
void attach(Slot& slot, Slot* owner) noexcept {
  slot.owner = owner;
  slot.cancelled.store(owner != nullptr && owner->cancelled.load(std::memory_order_relaxed),
                       std::memory_order_relaxed);
  if (owner != nullptr) owner->owned.push_front(slot);
}

// Needs the root's lock. The slot is attached.
inline Handle publish(Slot& slot, Tensor&& tensor) noexcept {
  slot.object.emplace<Tensor>(std::move(tensor));
  slot.scope_in.store(nullptr, std::memory_order_relaxed);
  return make_handle(slot.state.begin(), slot.index);
}

// Needs the root's lock.
void recycle(Root& root, Slot& slot) noexcept {
  --root.slots_in_use;
  if (&slot == root.top || table::is_spent(slot)) return;
  if (root.spare_count == kMaxSpareSlots) return table::give_back(slot);
  slot.next = std::exchange(root.spare, &slot);
  ++root.spare_count;
}

void destroy_root(Root* root) noexcept {
  delete root->device;
  while (root->spare != nullptr) table::give_back(*std::exchange(root->spare, root->spare->next));
  table::give_back(*root->top);
  delete root;
}

void destroy(Slot& slot) noexcept {
  slot.object = std::monostate();
  Root* root = slot.root;
  std::unique_lock guard(root->lock);
  slot.unlink();
  recycle(*root, slot);
  bool was_last = root->slots_in_use == 0 && root->device != nullptr;
  guard.unlock();
  if (was_last) destroy_root(root);
}

// Needs the root's lock. Makes the next dying handles stale, and returns those that no call pins.
// The oldest go first, so that the last result frees its whole graph in one sweep.
std::span<Slot*> end_batch(Root& root, std::array<Slot*, kReleaseBatch>& batch) noexcept {
  size_t count = 0;
  for (size_t i = 0; i < batch.size() && !root.dying.empty(); ++i) {
    auto& slot = static_cast<Slot&>(root.dying.back());
    slot.unlink();
    root.dying.splice(slot.owned);
    if (slot.state.end()) batch[count++] = &slot;
  }
  return {batch.data(), count};
}

// Releases all that a stale, pinned scope owns. Threads that do this at once share one list, so
// when any of them returns, no handle beneath its scope is live.
void release_owned(Slot& scope) noexcept {
  Root& root = *scope.root;
  std::array<Slot*, kReleaseBatch> batch;
  std::unique_lock guard(root.lock);
  root.dying.splice(scope.owned);
  while (!root.dying.empty()) {
    std::span<Slot*> ended = end_batch(root, batch);
    guard.unlock();
    for (Slot* slot : ended) slot->object = std::monostate();
    guard.lock();
    for (Slot* slot : ended) recycle(root, *slot);
  }
}

}  // namespace

Handle add_device(std::unique_ptr<Device> device) {
  prepare_for_forks();
  auto root = std::make_unique<Root>();
  Slot& top = table::take();
  root->device = device.release();
  root->top = &top;
  root->slots_in_use = 1;
  root->handle = make_handle(top.state.generation() + 1, top.index);
  attach(top, nullptr);
  top.object = DeviceScope();
  top.options.inherit(ScopeOptions());
  top.scope_in.store(root.get(), std::memory_order_relaxed);
  top.root = root.release();
  return make_handle(top.state.begin(), top.index);
}

int64_t handle_count(Root& root) {
  std::lock_guard guard(root.lock);
  return root.slots_in_use - 1;
}

Root& detail::ownerless_root() {
  prepare_for_forks();
  return ownerless;
}

Slot& detail::claim(Root& root, const Owner& owner) {
  if (owner.scope != nullptr && !owner.scope->state.is_live(owner.generation)) {
    fail(Code::kStaleHandle, "the owner has been released");
  }
  Slot& slot = take_slot(root);
  attach(slot, owner.scope);
  return slot;
}

Handle add_last_handle(const Owner& owner, Tensor&& result, std::span<Pinned> pins) {
  Root& root = *owner.root;
  std::lock_guard guard(root.lock);
  Handle handle = publish(detail::claim(root, owner), std::move(result));
  for (Pinned& pin : pins) {
    if (pin->root == &root && pin->state.try_return_pin()) std::ignore = pin.release();
  }
  return handle;
}

Room::Room(const Owner& owner, size_t count) : owner_(owner) {
  if (count == 0) return;
  try {
    std::lock_guard guard(owner.root->lock);
    for (; count > 0; --count) {
      Slot& slot = take_slot(*owner.root);
      slot.next = std::exchange(slots_, &slot);
    }
  } catch (...) {
    give_back();
    throw;
  }
}

void Room::fill(std::span<Tensor> results, std::span<Handle> handles) noexcept {
  if (slots_ == nullptr) return;
  std::lock_guard guard(owner_.root->lock);
  if (!owner_.scope->state.is_live(owner_.generation)) {
    std::ranges::fill(handles, kStaleOwner.handle);
    return;
  }
  for (size_t i = 0; slots_ != nullptr; ++i) {
    Slot& slot = *std::exchange(slots_, slots_->next);
    attach(slot, owner_.scope);
    handles[i] = publish(slot, std::move(results[i]));
  }
}

void Room::give_back() noexcept {
  if (slots_ == nullptr) return;
  std::lock_guard guard(owner_.root->lock);
  while (slots_ != nullptr) recycle(*owner_.root, *std::exchange(slots_, slots_->next));
}

// Depth first, with no stack: each slot knows its owner. What is already marked is marked
// throughout.
void cancel(Slot& scope) noexcept {
  std::lock_guard guard(scope.root->lock);
  for (Slot* slot = &scope;;) {
    if (!slot->cancelled.exchange(true, std::memory_order_relaxed) && !slot->owned.empty()) {
      slot = &static_cast<Slot&>(slot->owned.front());
      continue;
    }
    while (slot != &scope && &slot->following() == &slot->owner->owned) slot = slot->owner;
    if (slot == &scope) return;
    slot = &static_cast<Slot&>(slot->following());
  }
}

void detail::unpin_ended(Slot& slot) noexcept {
  std::unique_lock guard(slot.root->lock);
  bool was_last = slot.state.return_pin();
  guard.unlock();
  if (was_last) destroy(slot);
}

void release(Handle handle) noexcept {
  Slot* slot = table::find(handle);
  if (slot == nullptr) return;
  SlotState::Ended ended = slot->state.end_and_pin(generation_of(handle));
  if (ended == SlotState::Ended::kAlready) return;
  if (is_scope(kind_of(slot->object))) release_owned(*slot);
  if (ended == SlotState::Ended::kAlone) return destroy(*slot);
  detail::unpin_ended(*slot);
}

void release_later(Handle handle) noexcept {
  Slot* slot = table::find(handle);
  if (slot == nullptr) return;
  if (slot->state.end_and_pin(generation_of(handle)) == SlotState::Ended::kAlready) return;
  slot->next = deferred.load(std::memory_order_relaxed);
  while (!deferred.compare_exchange_weak(slot->next, slot, std::memory_order_release)) {
  }
}

void finish_deferred_releases() noexcept {
  if (deferred.load(std::memory_order_relaxed) == nullptr) return;
  for (Slot* next = deferred.exchange(nullptr, std::memory_order_acquire); next != nullptr;) {
    Pinned slot(std::exchange(next, next->next));
    if (is_scope(kind_of(slot->object))) release_owned(*slot);
  }
}

}  // namespace tenon::capi
