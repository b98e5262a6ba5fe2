// Who owns which handle, and releasing them. Nothing here runs a callback, and releasing neither
// allocates nor recurses.
#pragma once

#include <memory>
#include <mutex>
#include <span>

#include "base/spin_lock.h"
#include "capi/table.h"

namespace tenon {

class Device;

namespace capi {

// The handles of one device. It lasts, and the device with it, for as long as any of their slots is
// live or pinned. One more root, with no device, has the handles that belong to none.
struct Root {
  SpinLock lock;
  int64_t slots_in_use = 0;
  Slot* spare = nullptr;  // Reusing these takes no second lock.
  int spare_count = 0;
  Link dying;  // What released scopes owned, and nobody has yet made stale.

  Device* device = nullptr;  // Owned.
  Slot* top = nullptr;       // The device's own slot, which is not reused while the root lasts.
  Handle handle = 0;         // The device's own handle.
};

// Gives a device its root, and returns its handle.
Handle add_device(std::unique_ptr<Device> device);
// The handles of a root that are live or pinned, apart from the device's own.
int64_t handle_count(Root& root);

// A scope, which may have been released, in a root that a pin on any of its slots keeps.
struct Owner {
  Owner() = default;  // None.
  Owner(Root& root, Slot& scope, Handle handle)
      : root(&root), scope(&scope), generation(generation_of(handle)) {}
  // From a scope that is pinned, or is a device; or from null.
  Owner(Slot* scope)
      : root(scope != nullptr ? scope->root : nullptr),
        scope(scope),
        generation(scope != nullptr ? scope->state.generation() : 0) {}

  Root* root = nullptr;
  Slot* scope = nullptr;
  uint64_t generation = 0;
};

namespace detail {

Root& ownerless_root();
// Needs the root's lock. Throws if the owner has been released.
Slot& claim(Root& root, const Owner& owner);
void unpin_ended(Slot& slot) noexcept;

}  // namespace detail

// A new handle to `object`. With no owner, it belongs to no device.
template <class T>
Handle add_handle(const Owner& owner, T object) {
  Root& root = owner.root != nullptr ? *owner.root : detail::ownerless_root();
  std::lock_guard guard(root.lock);
  Slot& slot = detail::claim(root, owner);
  if constexpr (std::is_same_v<T, Object>) {
    slot.object = std::move(object);
  } else {
    slot.object.emplace<T>(std::move(object));
  }
  constexpr bool kIsScope = std::is_same_v<T, InnerScope>;
  slot.scope_in.store(kIsScope ? &root : nullptr, std::memory_order_relaxed);
  if (kIsScope) slot.options.inherit(owner.scope->options);
  return make_handle(slot.state.begin(), slot.index);
}

// Slots set aside for a call's results, so that it cannot fail once it has changed a variable.
class Room {
 public:
  Room(const Owner& owner, size_t count);
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;
  ~Room() { give_back(); }

  // Takes as many results as there is room for. If their owner has been released meanwhile, they
  // have gone with it, and each handle says so.
  void fill(std::span<Tensor> results, std::span<Handle> handles) noexcept;

 private:
  void give_back() noexcept;

  Owner owner_;
  Slot* slots_ = nullptr;
};

// Marks a pinned scope, all that is beneath it, and all that is later added there.
void cancel(Slot& scope) noexcept;

inline void unpin(Slot& slot) noexcept {
  if (!slot.state.try_unpin()) detail::unpin_ended(slot);
}

struct Unpin {
  void operator()(Slot* slot) const noexcept { unpin(*slot); }
};
using Pinned = std::unique_ptr<Slot, Unpin>;

// `add_handle` as the last act of a call with an owner. It also gives up those of the call's `pins`
// that it can for free, so the device may be gone once it returns.
Handle add_last_handle(const Owner& owner, Tensor&& result, std::span<Pinned> pins);

// Each does nothing to a number that is not a live handle.
void release(Handle handle) noexcept;
void release_later(Handle handle) noexcept;
// Does what `release_later` has left, for every device.
void finish_deferred_releases() noexcept;

}  // namespace capi
}  // namespace tenon
