// Weights in the order that a kernel reads them. A packing stays with its buffer until the buffer
// changes or goes, or until it is the least recently used and the cache is past a limit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/enums.h"
#include "base/ref.h"
#include "memory/buffer.h"

namespace tenon::cpu {

// Which of a buffer's elements a packing holds, and in what order.
struct PackingKey {
  std::array<int64_t, 12> words{};
  // Below 32. The cache counts sightings of each kind apart, so that a training step, which reads
  // a weight once as it is and once transposed, does not pass for a weight that stays.
  int kind = 0;

  bool operator==(const PackingKey&) const = default;
};

// The head of one allocation, whose remainder is the packed data.
class alignas(64) Packing {
 public:
  static void destroy(Packing* packing) noexcept;

  std::byte* data() { return reinterpret_cast<std::byte*>(this + 1); }

  RefCount references;

 private:
  friend class PackedCache;

  PackingKey key_;
  int64_t bytes_ = 0;
  Packing* older_ = nullptr;
  Packing* newer_ = nullptr;
  Packing** siblings_ = nullptr;  // The list of its buffer's packings.
  Packing* next_sibling_ = nullptr;
};

class PackedCache {
 public:
  static constexpr int64_t kDefaultEntryLimit = 4096;
  static constexpr int64_t kDefaultByteLimit = int64_t{4} << 30;

  PackedCache();
  PackedCache(const PackedCache&) = delete;
  PackedCache& operator=(const PackedCache&) = delete;
  ~PackedCache();

  // Null on a miss.
  Ref<Packing> find(Buffer& buffer, const PackingKey& key) noexcept;
  // After a miss: uninitialised room for the packing, to be filled and then kept. Null if these
  // contents are new, borrowed or too large, or if memory is short.
  Ref<Packing> admit(Buffer& buffer, const PackingKey& key, int64_t bytes) noexcept;
  void keep(Buffer& buffer, const Ref<Packing>& packing) noexcept;

  // As in Backend, for the kPacked options and counters.
  bool set_option(Option option, int64_t value);
  std::optional<int64_t> option(Option option) const;
  std::optional<int64_t> stat(Stat stat) const;
  void clear() noexcept;

 private:
  struct State;
  struct Attachment;

  // Shared with the buffers, which may outlive the device.
  std::shared_ptr<State> state_;
};

}  // namespace tenon::cpu
