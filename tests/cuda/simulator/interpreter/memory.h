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
  // One for each written byte. Empty for pinned memory, which the host writes unseen.
  std::vector<uint8_t> written;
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
      uint8_t* flags = &recent_->written[offset];
      if (reads(access) && !all_set(flags, bytes)) refuse_unwritten(offset, bytes);
      if (access == Access::kWrite) std::memset(flags, 1, bytes);
    }
    return recent_->data + offset;
  }

  // Copies bytes along with whether they were written.
  void copy(uint64_t to, uint64_t from, uint64_t bytes);
  // Ends an operation.
  std::vector<Touch> take_touches();

 private:
  // No x86-64 or AArch64 process can map an address with these bits.
  static constexpr uint64_t kFirstAddress = uint64_t{0x4080} << 48;

  static bool all_set(const uint8_t* flags, uint64_t count) {
    uint8_t all = 1;
    for (uint64_t i = 0; i < count; ++i) all &= flags[i];
    return all != 0;
  }

  void select(uint64_t address, uint64_t bytes, Access access);
  [[noreturn]] void refuse_outside(uint64_t address, uint64_t bytes, Access access);
  [[noreturn]] void refuse_unwritten(uint64_t offset, uint64_t bytes) const;

  std::map<uint64_t, Allocation> allocations_;
  uint64_t next_address_ = kFirstAddress;
  std::vector<Allocation*> touched_;
  Allocation* recent_ = nullptr;
};

}  // namespace simulator
