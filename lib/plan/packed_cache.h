// Weights in the order that a kernel reads them. A packing stays with its buffer until the buffer
// changes or goes, or until its room is needed and it has gone unused. These are second copies: a
// large weight on the CPU takes that order in its own memory, as memory/panels.h has it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/enums.h"
#include "base/ref.h"
#include "memory/pool.h"
#include "plan/backend.h"

namespace tenon {

// Which of a buffer's elements a packing holds, and in what order.
struct PackingKey {
  std::array<int64_t, 12> words{};
  // Below 32. The cache counts sightings of each kind apart, so that a training step, which reads
  // a weight once as it is and once transposed, does not pass for a weight that stays.
  int kind = 0;
  // It only repeats a large buffer that has to stay plain. Those share a small allowance.
  bool is_duplicate = false;

  bool operator==(const PackingKey&) const = default;
};

// It must not outlive its cache.
class Packing {
 public:
  static void destroy(Packing* packing) noexcept;

  std::byte* data() const { return data_; }

  RefCount references;

 private:
  friend class PackedCache;

  PackingKey key_;
  const Pool::Source* source_ = nullptr;
  std::byte* data_ = nullptr;
  int64_t bytes_ = 0;
  uint64_t used_at_ = 0;
  Packing* older_ = nullptr;
  Packing* newer_ = nullptr;
  Packing** siblings_ = nullptr;  // The list of its buffer's packings.
  Packing* next_sibling_ = nullptr;
};

class PackedCache {
 public:
  static constexpr int64_t kDefaultEntryLimit = 4096;
  static constexpr int64_t kDefaultByteLimit = int64_t{4} << 30;

  PackedCache();  // It keeps nothing.
  // It keeps packings of the buffers of `pool` alone, in memory from `source`. Any other buffer is
  // borrowed, and may change, or is a scalar that other devices' caches would share.
  PackedCache(const Pool& pool, Pool::Source source);
  PackedCache(const PackedCache&) = delete;
  PackedCache& operator=(const PackedCache&) = delete;
  ~PackedCache();

  // The packing of a slot, which `pack(to)` writes if need be. Null unless the slot is an input
  // that has been seen unchanged before and is worth keeping: the kernel then packs as it goes.
  // `launch` is any back end's, and has the `plan` and its `bindings`.
  template <class Launch, class Pack>
  Ref<Packing> find_or_pack(const Launch& launch, uint32_t slot, const PackingKey& key,
                            int64_t bytes, const Pack& pack) {
    if (slot < Plan::kFirstInputSlot || slot >= launch.plan.first_output_slot()) return {};
    if (!launch.bindings.buffers[slot]) return {};
    Buffer& buffer = *launch.bindings.buffers[slot];
    Ref<Packing> packing = find(buffer, key);
    if (packing || is_overwritten(launch.plan, slot)) return packing;
    packing = admit(buffer, key, bytes);
    if (packing) {
      pack(packing->data());
      keep(buffer, packing);
    }
    return packing;
  }

  Ref<Packing> find(Buffer& buffer, const PackingKey& key) noexcept;
  // Drops a buffer's packings, which other threads may be using.
  void forget(Buffer& buffer) noexcept;
  // For weights that were found packed in their own memory.
  void count_hits(int64_t count) noexcept;

  // As in Backend, for the kPacked options and counters.
  bool set_option(Option option, int64_t value);
  std::optional<int64_t> option(Option option) const;
  std::optional<int64_t> stat(Stat stat) const;
  void clear() noexcept;

 private:
  struct State;
  struct Attachment;

  static bool is_overwritten(const Plan& plan, uint32_t slot);
  // Uninitialised room. Null if the contents are new, foreign or too large, or if the room is in
  // better use.
  Ref<Packing> admit(Buffer& buffer, const PackingKey& key, int64_t bytes) noexcept;
  void keep(Buffer& buffer, const Ref<Packing>& packing) noexcept;

  // Shared with the buffers, which may outlive the device.
  std::shared_ptr<State> state_;
};

}  // namespace tenon
