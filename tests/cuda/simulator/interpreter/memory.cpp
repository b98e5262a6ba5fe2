#include "interpreter/memory.h"

#include <cinttypes>
#include <utility>

#include "interpreter/fault.h"

namespace simulator {
namespace {

// What the driver promises, and no more.
constexpr uint64_t kAlignment = 256;
// Allocations lie so far apart that no 32-bit index leads from one into another.
constexpr uint64_t kSpacing = uint64_t{1} << 38;

}  // namespace

Allocation& Memory::allocate(uint64_t bytes, bool is_pinned) {
  Allocation allocation;
  allocation.bytes = bytes;
  allocation.is_pinned = is_pinned;
  if (is_pinned) {
    allocation.storage = std::make_unique_for_overwrite<std::byte[]>(bytes + kAlignment);
    const auto start = reinterpret_cast<uint64_t>(allocation.storage.get());
    allocation.data = allocation.storage.get() + (kAlignment - start % kAlignment);
    allocation.address = reinterpret_cast<uint64_t>(allocation.data);
    std::memset(allocation.data, kFreshByte, bytes);
  } else {
    allocation.address = next_address_ + kSpacing / 2 + kAlignment;
    next_address_ += (bytes / kSpacing + 1) * kSpacing;
  }
  const uint64_t address = allocation.address;
  return allocations_[address] = std::move(allocation);
}

void Memory::release(uint64_t address) {
  std::erase(touched_, find(address));
  recent_ = nullptr;
  allocations_.erase(address);
}

Allocation* Memory::find(uint64_t address) {
  auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  Allocation& allocation = std::prev(after)->second;
  return allocation.holds(address, 1) ? &allocation : nullptr;
}

void Memory::copy(uint64_t to, uint64_t from, uint64_t bytes) {
  const Allocation* target = find(to);
  const bool to_host = target != nullptr && target->is_pinned;
  const std::byte* data = access(from, bytes, to_host ? Access::kRead : Access::kPeek);
  const Allocation& source = *recent_;
  std::memmove(access(to, bytes, Access::kWrite), data, bytes);
  if (to_host || source.is_pinned) return;
  std::memmove(&recent_->written[to - recent_->address], &source.written[from - source.address],
               bytes);
}

std::vector<Memory::Touch> Memory::take_touches() {
  std::vector<Touch> touches;
  for (Allocation* allocation : std::exchange(touched_, {})) {
    touches.push_back({allocation->address, allocation->touched[0], allocation->touched[1]});
    allocation->touched = {};
    allocation->is_touched = false;
  }
  recent_ = nullptr;
  return touches;
}

void Memory::select(uint64_t address, uint64_t bytes, Access access) {
  Allocation* allocation = find(address);
  if (allocation == nullptr || !allocation->holds(address, bytes)) {
    refuse_outside(address, bytes, access);
  }
  if (allocation->data == nullptr) {
    allocation->written.resize(allocation->bytes);
    allocation->storage = std::make_unique_for_overwrite<std::byte[]>(allocation->bytes);
    allocation->data = allocation->storage.get();
    std::memset(allocation->data, kFreshByte, allocation->bytes);
  }
  if (!std::exchange(allocation->is_touched, true)) touched_.push_back(allocation);
  recent_ = allocation;
}

void Memory::refuse_outside(uint64_t address, uint64_t bytes, Access access) {
  const char* verb = writes(access) ? "write" : "read";
  const auto near = allocations_.lower_bound(address / kSpacing * kSpacing);
  const bool is_device = is_device_address(address) && address < next_address_;
  if (is_device && near != allocations_.end() && near->first / kSpacing == address / kSpacing) {
    fail(CUDA_ERROR_ILLEGAL_ADDRESS,
         "out-of-bounds %s of %" PRIu64 " bytes at offset %" PRId64 " of an allocation of %" PRIu64,
         verb, bytes, static_cast<int64_t>(address - near->first), near->second.bytes);
  }
  fail(CUDA_ERROR_ILLEGAL_ADDRESS, "out-of-bounds %s of %" PRIu64 " bytes at %#" PRIx64 ", %s",
       verb, bytes, address, is_device ? "which has been freed" : "which the device cannot reach");
}

void Memory::refuse_unwritten(uint64_t offset, uint64_t bytes) const {
  const uint8_t* flags = &recent_->written[offset];
  fail(CUDA_ERROR_LAUNCH_FAILED,
       "read of unwritten memory at offset %" PRIu64 " of an allocation of %" PRIu64 " bytes",
       offset + (std::find(flags, flags + bytes, 0) - flags), recent_->bytes);
}

}  // namespace simulator
