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

// The handles of one device. It lasts, and the device with it, for as long as any of their entries
// is live or referenced. One more root, with no device, has the handles that belong to none.
struct Root {
  SpinLock lock;
  int64_t entries_in_use = 0;
  Entry* spare = nullptr;  // Reusing these takes no second lock.
  int spare_count = 0;
  Link dying;  // What released scopes owned, and nobody has yet made stale.

  Device* device = nullptr;  // Owned.
  Entry* top = nullptr;      // The device's own entry, which is not reused while the root lasts.
  Handle handle = 0;         // The device's own handle.
};

// Gives a device its root, and returns its handle.
Handle add_device(std::unique_ptr<Device> device);
// The handles of a root that are live or referenced, apart from the device's own.
int64_t handle_count(Root& root);

// A scope, which may have been released, in a root that a reference on any of its entries keeps.
struct Owner {
  Owner() = default;  // None.
  Owner(Root& root, Entry& scope, Handle handle)
      : root(&root), scope(&scope), generation(generation_of(handle)) {}
  // From a scope that is referenced, or is a device; or from null.
  Owner(Entry* scope)
      : root(scope != nullptr ? scope->root : nullptr),
        scope(scope),
        generation(scope != nullptr ? scope->state.generation() : 0) {}

  Root* root = nullptr;
  Entry* scope = nullptr;
  uint64_t generation = 0;
};

namespace detail {

Root& ownerless_root();
// Needs the root's lock. Throws if the owner has been released.
Entry& claim(Root& root, const Owner& owner);
void drop_ended_reference(Entry& entry) noexcept;

}  // namespace detail

// A new handle to `object`. With no owner, it belongs to no device.
template <class T>
Handle add_handle(const Owner& owner, T object) {
  Root& root = owner.root != nullptr ? *owner.root : detail::ownerless_root();
  std::lock_guard guard(root.lock);
  Entry& entry = detail::claim(root, owner);
  if constexpr (std::is_same_v<T, Object>) {
    entry.object = std::move(object);
  } else {
    entry.object.emplace<T>(std::move(object));
  }
  constexpr bool kIsScope = std::is_same_v<T, InnerScope>;
  entry.scope_in.store(kIsScope ? &root : nullptr, std::memory_order_relaxed);
  if (kIsScope) entry.options.inherit(owner.scope->options);
  return make_handle(entry.state.begin(), entry.index);
}

// Entries set aside for a call's results, so that it cannot fail once it has changed a variable.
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
  Entry* entries_ = nullptr;
};

// Marks a referenced scope, all that is beneath it, and all that is later added there.
void cancel(Entry& scope) noexcept;

inline void drop_reference(Entry& entry) noexcept {
  if (!entry.state.try_drop_reference()) detail::drop_ended_reference(entry);
}

struct DropReference {
  void operator()(Entry* entry) const noexcept { drop_reference(*entry); }
};
using EntryRef = std::unique_ptr<Entry, DropReference>;

// `add_handle` as the last act of a call with an owner. It also gives up those of the call's
// `references` that it can for free, so the device may be gone once it returns.
Handle add_last_handle(const Owner& owner, Tensor&& result, std::span<EntryRef> references);

// Each does nothing to a number that is not a live handle.
void release(Handle handle) noexcept;
void release_later(Handle handle) noexcept;
// Does what `release_later` has left, for every device.
void finish_deferred_releases() noexcept;

}  // namespace capi
}  // namespace tenon
