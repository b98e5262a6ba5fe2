// Global memory: allocations at addresses that the host cannot use, which bytes of them have been
// written, and which were touched by the operation that is running.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <vector>

namespace simulator {

// All ones is a NaN in every floating-point type.
inline constexpr int kFreshByte = 0xFF;

// kUpdate reads and then writes. kPeek reads, and allows bytes that were never written.
enum class Access : uint8_t { kRead, kWrite, kUpdate, kPeek };

inline bool reads(Access access) { return access == Access::kRead || access == Access::kUpdate; }
inline bool writes(Access access) { return access == Access::kWrite || access == Access::kUpdate; }

// Offsets from `begin` up to `end`.
struct Extent {
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;

  bool overlaps(Extent other) const { return begin < other.end && other.begin < end; }
};

struct Allocation {
  uint64_t address = 0;
  uint64_t bytes = 0;
  bool is_pinned = false;
  // Device memory gets its storage when first touched, so a test may allocate a whole device.
  std::unique_ptr<std::byte[]> storage;
  std::byte* data = nullptr;
  // Who wrote each byte. Empty for pinned memory, which the host writes unseen.
  std::vector<uint8_t> writers;
  bool is_touched = false;
  std::array<Extent, 2> touched;  // The hull of the reads, and that of the writes.

  bool holds(uint64_t first, uint64_t count) const {
    return first - address < bytes && count <= bytes - (first - address);
  }
};

class Memory {
 public:
  // What the running operation did to one allocation.
  struct Touch {
    uint64_t address;
    Extent read;
    Extent written;
  };

  // Device addresses are never used twice, so every use after a release is seen.
  Allocation& allocate(uint64_t bytes, bool is_pinned);
  void release(uint64_t address);
  // Null unless the address is in a live allocation.
  Allocation* find(uint64_t address);
  static bool is_device_address(uint64_t address) { return address >= kFirstAddress; }

  // Checks and records an access of at least one byte. Throws a Fault.
  std::byte* access(uint64_t address, uint64_t bytes, Access access) {
    if (recent_ == nullptr || !recent_->holds(address, bytes)) select(address, bytes, access);
    const uint64_t offset = address - recent_->address;
    Extent& hull = recent_->touched[writes(access) ? 1 : 0];
    hull = {std::min(hull.begin, offset), std::max(hull.end, offset + bytes)};
    if (!recent_->is_pinned) {
      uint8_t* writers = &recent_->writers[offset];
      if (!is_plain(writers, bytes, access)) check_writers(offset, bytes, access);
      if (access == Access::kWrite) std::memset(writers, writer_, bytes);
    }
    return recent_->data + offset;
  }

  // Until the operation ends, no other block may read or overwrite what this one stores.
  void begin_block(uint64_t index) { writer_ = kFirstBlock + index % (256 - kFirstBlock); }
  // Copies bytes along with whether they were written.
  void copy(uint64_t to, uint64_t from, uint64_t bytes);
  // Ends an operation.
  std::vector<Touch> take_touches();

 private:
  // No x86-64 or AArch64 process can map an address with these bits.
  static constexpr uint64_t kFirstAddress = uint64_t{0x4080} << 48;

  // The writers of a byte. Blocks of the running kernel share the remaining values.
  enum : uint8_t { kNobody, kEarlierWork, kFirstBlock };

  // Decides the commonest cases in a few instructions, if `bytes` is a constant.
  static bool is_plain(const uint8_t* writers, uint64_t bytes, Access access) {
    static constexpr uint64_t kFresh[2] = {};
    static constexpr uint64_t kSettled[2] = {0x0101010101010101, 0x0101010101010101};
    return bytes <= sizeof kFresh && (std::memcmp(writers, kSettled, bytes) == 0 ||
                                      (!reads(access) && std::memcmp(writers, kFresh, bytes) == 0));
  }

  static void settle(Allocation& allocation);
  void select(uint64_t address, uint64_t bytes, Access access);
  [[noreturn]] void refuse_outside(uint64_t address, uint64_t bytes, Access access);
  void check_writers(uint64_t offset, uint64_t bytes, Access access) const;

  std::map<uint64_t, Allocation> allocations_;
  uint64_t next_address_ = kFirstAddress;
  std::vector<Allocation*> touched_;
  Allocation* recent_ = nullptr;
  uint8_t writer_ = kEarlierWork;
};

}  // namespace simulator
