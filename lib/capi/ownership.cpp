#include "capi/ownership.h"

#include <algorithm>
#include <tuple>

#include "base/os.h"
#include "capi/permanent.h"
#include "runtime/device.h"

namespace tenon::capi {
namespace {

// Enough for a large training step, and few enough that a device cannot starve the others.
constexpr int kMaxSpareEntries = 16384;
// Spreads the cost of the lock thin, and still holds it for under a microsecond.
constexpr size_t kReleaseBatch = 64;

constinit Root ownerless;
constinit std::atomic<Entry*> deferred{nullptr};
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
Entry& take_entry(Root& root) {
  Entry* entry = root.spare;
  if (entry != nullptr) {
    root.spare = entry->next;
    --root.spare_count;
  } else {
    entry = &table::take();
  }
  ++root.entries_in_use;
  entry->root = &root;
  return *entry;
}

// Needs the root's lock. `owner` is live, or null.
void attach(Entry& entry, Entry* owner) noexcept {
  entry.owner = owner;
  entry.cancelled.store(owner != nullptr && owner->cancelled.load(std::memory_order_relaxed),
                        std::memory_order_relaxed);
  if (owner != nullptr) owner->owned.push_front(entry);
}

// Needs the root's lock. The entry is attached.
inline Handle publish(Entry& entry, Tensor&& tensor) noexcept {
  entry.object.emplace<Tensor>(std::move(tensor));
  entry.scope_in.store(nullptr, std::memory_order_relaxed);
  return make_handle(entry.state.begin(), entry.index);
}

// Needs the root's lock.
void recycle(Root& root, Entry& entry) noexcept {
  --root.entries_in_use;
  if (&entry == root.top || table::is_spent(entry)) return;
  if (root.spare_count == kMaxSpareEntries) return table::give_back(entry);
  entry.next = std::exchange(root.spare, &entry);
  ++root.spare_count;
}

void destroy_root(Root* root) noexcept {
  delete root->device;
  while (root->spare != nullptr) table::give_back(*std::exchange(root->spare, root->spare->next));
  table::give_back(*root->top);
  delete root;
  os::trim_heap();
}

void destroy(Entry& entry) noexcept {
  entry.object = std::monostate();
  Root* root = entry.root;
  std::unique_lock guard(root->lock);
  entry.unlink();
  recycle(*root, entry);
  bool was_last = root->entries_in_use == 0 && root->device != nullptr;
  guard.unlock();
  if (was_last) destroy_root(root);
}

// Needs the root's lock. Makes the next dying handles stale, and returns those that no call refers
// to. The oldest go first, so that the last result frees its whole graph in one sweep.
std::span<Entry*> end_batch(Root& root, std::array<Entry*, kReleaseBatch>& batch) noexcept {
  size_t count = 0;
  for (size_t i = 0; i < batch.size() && !root.dying.empty(); ++i) {
    auto& entry = static_cast<Entry&>(root.dying.back());
    entry.unlink();
    root.dying.splice(entry.owned);
    if (entry.state.end()) batch[count++] = &entry;
  }
  return {batch.data(), count};
}

// Releases all that a stale, referenced scope owns. Threads that do this at once share one list, so
// when any of them returns, no handle beneath its scope is live.
void release_owned(Entry& scope) noexcept {
  Root& root = *scope.root;
  std::array<Entry*, kReleaseBatch> batch;
  std::unique_lock guard(root.lock);
  root.dying.splice(scope.owned);
  while (!root.dying.empty()) {
    std::span<Entry*> ended = end_batch(root, batch);
    guard.unlock();
    for (Entry* entry : ended) entry->object = std::monostate();
    guard.lock();
    for (Entry* entry : ended) recycle(root, *entry);
  }
}

// The live handles beneath a device, each scope's newest first.
std::vector<Handle> handles_in(Root& root) {
  std::vector<Handle> handles;
  handles.reserve(handle_count(root));
  std::lock_guard guard(root.lock);
  // Any that were added meanwhile are left out, since nothing is allocated under the lock.
  for (Entry* entry = root.top; handles.size() < handles.capacity();) {
    if (entry != root.top) handles.push_back(make_handle(entry->state.generation(), entry->index));
    if (!entry->owned.empty()) {
      entry = &static_cast<Entry&>(entry->owned.front());
      continue;
    }
    while (entry != root.top && &entry->following() == &entry->owner->owned) entry = entry->owner;
    if (entry == root.top) break;
    entry = &static_cast<Entry&>(entry->following());
  }
  return handles;
}

Tensors tensors_in(Root& root, bool (*is_wanted)(const Node&)) {
  Tensors tensors;
  for (Handle handle : handles_in(root)) {
    EntryRef entry(table::acquire(handle));
    const Tensor* tensor = entry ? std::get_if<Tensor>(&entry->object) : nullptr;
    if (tensor != nullptr && is_wanted(tensor->node())) tensors.push_back(*tensor);
  }
  return tensors;
}

}  // namespace

Handle add_device(std::unique_ptr<Device> device) {
  prepare_for_forks();
  auto root = std::make_unique<Root>();
  device->held_tensors = [&own = *root](auto is_wanted) { return tensors_in(own, is_wanted); };
  device->handle_count = [&own = *root] { return handle_count(own); };
  Entry& top = table::take();
  root->device = device.release();
  root->top = &top;
  root->entries_in_use = 1;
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
  return root.entries_in_use - 1;
}

Root& detail::ownerless_root() {
  prepare_for_forks();
  return ownerless;
}

Entry& detail::claim(Root& root, const Owner& owner) {
  if (owner.scope != nullptr && !owner.scope->state.is_live(owner.generation)) {
    fail(Code::kStaleHandle, "the owner has been released");
  }
  Entry& entry = take_entry(root);
  attach(entry, owner.scope);
  return entry;
}

Handle add_last_handle(const Owner& owner, Tensor&& result, std::span<EntryRef> references) {
  Root& root = *owner.root;
  std::lock_guard guard(root.lock);
  Handle handle = publish(detail::claim(root, owner), std::move(result));
  for (EntryRef& reference : references) {
    if (reference->root == &root && reference->state.try_return_reference()) {
      std::ignore = reference.release();
    }
  }
  return handle;
}

Room::Room(const Owner& owner, size_t count) : owner_(owner) {
  if (count == 0) return;
  try {
    std::lock_guard guard(owner.root->lock);
    for (; count > 0; --count) {
      Entry& entry = take_entry(*owner.root);
      entry.next = std::exchange(entries_, &entry);
    }
  } catch (...) {
    give_back();
    throw;
  }
}

void Room::fill(std::span<Tensor> results, std::span<Handle> handles) noexcept {
  if (entries_ == nullptr) return;
  std::lock_guard guard(owner_.root->lock);
  if (!owner_.scope->state.is_live(owner_.generation)) {
    std::ranges::fill(handles, kStaleOwner.handle);
    return;
  }
  for (size_t i = 0; entries_ != nullptr; ++i) {
    Entry& entry = *std::exchange(entries_, entries_->next);
    attach(entry, owner_.scope);
    handles[i] = publish(entry, std::move(results[i]));
  }
}

void Room::give_back() noexcept {
  if (entries_ == nullptr) return;
  std::lock_guard guard(owner_.root->lock);
  while (entries_ != nullptr) recycle(*owner_.root, *std::exchange(entries_, entries_->next));
}

// Depth first, with no stack: each entry knows its owner. What is already marked is marked
// throughout.
void cancel(Entry& scope) noexcept {
  std::lock_guard guard(scope.root->lock);
  for (Entry* entry = &scope;;) {
    if (!entry->cancelled.exchange(true, std::memory_order_relaxed) && !entry->owned.empty()) {
      entry = &static_cast<Entry&>(entry->owned.front());
      continue;
    }
    while (entry != &scope && &entry->following() == &entry->owner->owned) entry = entry->owner;
    if (entry == &scope) return;
    entry = &static_cast<Entry&>(entry->following());
  }
}

void detail::drop_ended_reference(Entry& entry) noexcept {
  std::unique_lock guard(entry.root->lock);
  bool was_last = entry.state.return_reference();
  guard.unlock();
  if (was_last) destroy(entry);
}

void release(Handle handle) noexcept {
  Entry* entry = table::find(handle);
  if (entry == nullptr) return;
  EntryState::Ended ended = entry->state.end_and_acquire(generation_of(handle));
  if (ended == EntryState::Ended::kAlready) return;
  if (is_scope(kind_of(entry->object))) release_owned(*entry);
  if (ended == EntryState::Ended::kAlone) return destroy(*entry);
  detail::drop_ended_reference(*entry);
}

void release_later(Handle handle) noexcept {
  Entry* entry = table::find(handle);
  if (entry == nullptr) return;
  if (entry->state.end_and_acquire(generation_of(handle)) == EntryState::Ended::kAlready) return;
  entry->next = deferred.load(std::memory_order_relaxed);
  while (!deferred.compare_exchange_weak(entry->next, entry, std::memory_order_release)) {
  }
}

void finish_deferred_releases() noexcept {
  if (deferred.load(std::memory_order_relaxed) == nullptr) return;
  for (Entry* next = deferred.exchange(nullptr, std::memory_order_acquire); next != nullptr;) {
    EntryRef entry(std::exchange(next, next->next));
    if (is_scope(kind_of(entry->object))) release_owned(*entry);
  }
}

}  // namespace tenon::capi
