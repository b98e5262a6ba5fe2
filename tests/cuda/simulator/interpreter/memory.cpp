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
  std::memmove(&recent_->writers[to - recent_->address], &source.writers[from - source.address],
               bytes);
}

std::vector<Memory::Touch> Memory::take_touches() {
  std::vector<Touch> touches;
  for (Allocation* allocation : std::exchange(touched_, {})) {
    touches.push_back({allocation->address, allocation->touched[0], allocation->touched[1]});
    if (writer_ != kEarlierWork && !allocation->is_pinned) settle(*allocation);
    allocation->touched = {};
    allocation->is_touched = false;
  }
  recent_ = nullptr;
  writer_ = kEarlierWork;
  return touches;
}

void Memory::settle(Allocation& allocation) {
  uint8_t* writers = allocation.writers.data();
  const auto [begin, end] = allocation.touched[1];
  for (uint64_t i = begin; i < end; ++i) writers[i] = std::min<uint8_t>(writers[i], kEarlierWork);
}

void Memory::select(uint64_t address, uint64_t bytes, Access access) {
  Allocation* allocation = find(address);
  if (allocation == nullptr || !allocation->holds(address, bytes)) {
    refuse_outside(address, bytes, access);
  }
  if (allocation->data == nullptr) {
    allocation->writers.resize(allocation->bytes);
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

void Memory::check_writers(uint64_t offset, uint64_t bytes, Access access) const {
  const uint8_t* writers = &recent_->writers[offset];
  const uint8_t allowed = reads(access) ? kEarlierWork : kNobody;
  const auto is_wrong = [allowed, own = writer_](uint8_t writer) -> uint8_t {
    return (writer != kEarlierWork) & (writer != own) & (writer != allowed);
  };
  uint8_t any = 0;
  for (uint64_t i = 0; i < bytes; ++i) any |= is_wrong(writers[i]);
  if (any == 0) return;
  const uint8_t* wrong = std::find_if(writers, writers + bytes, is_wrong);
  fail(CUDA_ERROR_LAUNCH_FAILED, "%s at offset %" PRIu64 " of an allocation of %" PRIu64 " bytes",
       *wrong == kNobody ? "read of unwritten memory" : "race with a store by another block",
       offset + (wrong - writers), recent_->bytes);
}

}  // namespace simulator
