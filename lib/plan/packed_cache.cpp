#include "plan/packed_cache.h"

#include <algorithm>
#include <mutex>
#include <new>
#include <utility>

#include "base/error.h"
#include "base/spin_lock.h"

namespace tenon {

struct PackedCache::State {
  // Packings keep this much, or twice the work's peak.
  static constexpr int64_t kLeastBudget = int64_t{64} << 20;
  static constexpr int64_t kDuplicateBytes = int64_t{8} << 20;

  // Holds the lock, and releases what was removed only after letting go: freeing is slow.
  class Edit {
   public:
    explicit Edit(State& state) : state_(state) { state.lock.lock(); }
    Edit(const Edit&) = delete;
    Edit& operator=(const Edit&) = delete;
    ~Edit() {
      state_.lock.unlock();
      while (removed_ != nullptr) Ref<Packing>::adopt(std::exchange(removed_, removed_->older_));
    }

    void remove(Packing* packing) {
      Packing** link = packing->siblings_;
      while (*link != packing) link = &(*link)->next_sibling_;
      *link = packing->next_sibling_;
      state_.unlink(packing);
      state_.entries -= 1;
      state_.bytes -= packing->bytes_;
      if (packing->key_.is_duplicate) state_.duplicate_bytes -= packing->bytes_;
      packing->older_ = std::exchange(removed_, packing);
    }

    void enforce_limits() {
      while (state_.entries > state_.entry_limit || state_.bytes > state_.byte_limit) {
        remove(state_.oldest);
        state_.evictions += 1;
      }
    }

    // Evicts only what has gone unused `since` the newcomer was last seen. So of a cycle of weights
    // that is too long, the first stay, where taking turns would give no hit at all.
    bool make_room(int64_t size, bool is_duplicate, int64_t budget, uint64_t since) {
      if (size > budget || (is_duplicate && size > kDuplicateBytes)) return false;
      for (Packing* next = state_.oldest;;) {
        bool is_full = state_.entries >= state_.entry_limit || state_.bytes + size > budget;
        if (!is_full && !(is_duplicate && state_.duplicate_bytes + size > kDuplicateBytes)) {
          return true;
        }
        if (next == nullptr || next->used_at_ > since) return false;
        Packing* unused = std::exchange(next, next->newer_);
        if (!is_full && !unused->key_.is_duplicate) continue;
        remove(unused);
        state_.evictions += 1;
      }
    }

   private:
    State& state_;
    Packing* removed_ = nullptr;
  };

  void unlink(Packing* packing) {
    (packing->older_ != nullptr ? packing->older_->newer_ : oldest) = packing->newer_;
    (packing->newer_ != nullptr ? packing->newer_->older_ : newest) = packing->older_;
  }

  void link_as_newest(Packing* packing) {
    packing->used_at_ = ++clock;
    packing->older_ = newest;
    packing->newer_ = nullptr;
    (newest != nullptr ? newest->newer_ : oldest) = packing;
    newest = packing;
  }

  const Pool* pool = nullptr;
  Pool::Source source;
  SpinLock lock;  // Also guards each buffer's `derived`.
  Packing* oldest = nullptr;
  Packing* newest = nullptr;
  int64_t entries = 0;
  int64_t bytes = 0;
  int64_t duplicate_bytes = 0;
  uint64_t clock = 0;
  int64_t hits = 0;
  int64_t misses = 0;
  int64_t evictions = 0;
  int64_t entry_limit = kDefaultEntryLimit;
  int64_t byte_limit = kDefaultByteLimit;
};

// What a buffer holds as `derived`. Dropping it drops the buffer's packings.
struct PackedCache::Attachment {
  explicit Attachment(std::shared_ptr<State> cache) : state(std::move(cache)) {}
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  ~Attachment() {
    State::Edit edit(*state);
    while (packings != nullptr) edit.remove(packings);
  }

  static Attachment* of(const Buffer& buffer) {
    return static_cast<Attachment*>(buffer.derived.get());
  }

  Packing* find(const PackingKey& key) const {
    Packing* packing = packings;
    while (packing != nullptr && packing->key_ != key) packing = packing->next_sibling_;
    return packing;
  }

  std::shared_ptr<State> state;
  Packing* packings = nullptr;
};

void Packing::destroy(Packing* packing) noexcept {
  if (packing->data_ != nullptr) packing->source_->free(packing->data_, packing->bytes_);
  delete packing;
}

PackedCache::PackedCache() : state_(std::make_shared<State>()) {}

PackedCache::PackedCache(const Pool& pool, Pool::Source source) : PackedCache() {
  state_->pool = &pool;
  state_->source = std::move(source);
}

PackedCache::~PackedCache() { clear(); }

bool PackedCache::is_overwritten(const Plan& plan, uint32_t slot) {
  auto input = static_cast<int32_t>(slot - Plan::kFirstInputSlot);
  return std::ranges::find(plan.outputs, input, &Plan::Output::overwrites) != plan.outputs.end();
}

Ref<Packing> PackedCache::find(Buffer& buffer, const PackingKey& key) noexcept {
  std::lock_guard lock(state_->lock);
  const Attachment* attachment = buffer.is_from(state_->pool) ? Attachment::of(buffer) : nullptr;
  Packing* packing = attachment != nullptr ? attachment->find(key) : nullptr;
  if (packing == nullptr) {
    state_->misses += 1;
    return {};
  }
  state_->hits += 1;
  state_->unlink(packing);
  state_->link_as_newest(packing);
  return Ref<Packing>::share(packing);
}

Ref<Packing> PackedCache::admit(Buffer& buffer, const PackingKey& key, int64_t bytes) noexcept {
  if (!buffer.is_from(state_->pool)) return {};
  uint32_t kind = uint32_t{1} << key.kind;
  bool is_new = (buffer.unchanged_reads.fetch_or(kind, std::memory_order_relaxed) & kind) == 0;
  const Pool& pool = *state_->pool;
  int64_t budget = is_new ? 0 : std::max(State::kLeastBudget, 2 * pool.counters().peak_bytes);
  {
    State::Edit edit(*state_);
    uint64_t since = std::exchange(buffer.last_read, ++state_->clock);
    if (is_new || state_->entry_limit == 0 ||
        !edit.make_room(bytes, key.is_duplicate, std::min(budget, state_->byte_limit), since)) {
      return {};
    }
  }
  if (!pool.can_spare(bytes)) return {};
  auto packing = Ref<Packing>::adopt(new (std::nothrow) Packing);
  if (!packing) return {};
  packing->source_ = &state_->source;
  packing->data_ = static_cast<std::byte*>(state_->source.allocate(static_cast<size_t>(bytes)));
  if (packing->data_ == nullptr) return {};
  packing->key_ = key;
  packing->bytes_ = bytes;
  return packing;
}

void PackedCache::keep(Buffer& buffer, const Ref<Packing>& packing) noexcept {
  std::shared_ptr<Attachment> spare;  // Made and dropped outside the lock.
  try {
    spare = std::make_shared<Attachment>(state_);
  } catch (const std::bad_alloc&) {
    return;
  }
  State::Edit edit(*state_);
  if (buffer.derived == nullptr) buffer.derived = std::move(spare);
  Attachment& attachment = *Attachment::of(buffer);
  if (attachment.find(packing->key_) != nullptr) return;  // Another thread was first.
  packing->references.add();
  packing->siblings_ = &attachment.packings;
  packing->next_sibling_ = std::exchange(attachment.packings, packing.get());
  state_->link_as_newest(packing.get());
  state_->entries += 1;
  state_->bytes += packing->bytes_;
  if (packing->key_.is_duplicate) state_->duplicate_bytes += packing->bytes_;
  edit.enforce_limits();
}

void PackedCache::forget(Buffer& buffer) noexcept {
  if (!buffer.is_from(state_->pool)) return;
  State::Edit edit(*state_);
  const Attachment* attachment = Attachment::of(buffer);
  while (attachment != nullptr && attachment->packings != nullptr)
    edit.remove(attachment->packings);
}

void PackedCache::count_hits(int64_t count) noexcept {
  if (count == 0) return;
  std::lock_guard lock(state_->lock);
  state_->hits += count;
}

bool PackedCache::set_option(Option option, int64_t value) {
  if (option != Option::kPackedEntries && option != Option::kPackedBytes) return false;
  if (value < 0) {
    fail(Code::kInvalidArgument, "a limit on packed weights cannot be negative: ", value);
  }
  State::Edit edit(*state_);
  (option == Option::kPackedEntries ? state_->entry_limit : state_->byte_limit) = value;
  edit.enforce_limits();
  return true;
}

std::optional<int64_t> PackedCache::option(Option option) const {
  std::lock_guard lock(state_->lock);
  if (option == Option::kPackedEntries) return state_->entry_limit;
  if (option == Option::kPackedBytes) return state_->byte_limit;
  return std::nullopt;
}

std::optional<int64_t> PackedCache::stat(Stat stat) const {
  std::lock_guard lock(state_->lock);
  switch (stat) {
    case Stat::kPackedEntries:
      return state_->entries;
    case Stat::kPackedBytes:
      return state_->bytes;
    case Stat::kPackedHits:
      return state_->hits;
    case Stat::kPackedMisses:
      return state_->misses;
    case Stat::kPackedEvictions:
      return state_->evictions;
    default:
      return std::nullopt;
  }
}

void PackedCache::clear() noexcept {
  State::Edit edit(*state_);
  while (state_->oldest != nullptr) edit.remove(state_->oldest);
}

}  // namespace tenon
