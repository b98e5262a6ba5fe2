#include "interpreter/shared_memory.h"

#include <bit>

#include "interpreter/fault.h"
#include "interpreter/warp.h"

namespace simulator {
namespace {

constexpr uint32_t kBanks = 32;
constexpr uint32_t kBankBytes = 4;

// The parts of a stamp.
constexpr uint32_t kThread = (1 << 10) - 1;
constexpr uint32_t kSeveral = 1 << 10;  // Other threads did the same, in no order.
constexpr uint32_t kAtomic = 1 << 11;
constexpr uint32_t kTick = 1 << 12;

// These two lie in the future, so they precede nothing.
constexpr uint32_t kInFlight = UINT32_MAX;
constexpr uint32_t kOutside = UINT32_MAX - 1;
constexpr uint32_t kNever = 0;

// Much quicker than counting, and nearly always true.
bool takes_one_pass(const Offsets& offsets, Mask lanes) {
  std::array<uint32_t, kBanks> words;
  uint32_t differences = 0;
  for_each_lane(lanes, [&](int lane) {
    words[offsets[lane] / kBankBytes % kBanks] = offsets[lane] / kBankBytes;
  });
  for_each_lane(lanes, [&](int lane) {
    differences |= words[offsets[lane] / kBankBytes % kBanks] ^ offsets[lane] / kBankBytes;
  });
  return differences == 0;
}

// Lanes that ask for the same word share it. Each other word in a bank takes a further pass.
int passes(const Offsets& offsets, Mask lanes) {
  std::array<std::array<uint32_t, kLanes>, kBanks> words;
  std::array<uint8_t, kBanks> counts{};
  int most = 0;
  for_each_lane(lanes, [&](int lane) {
    const uint32_t word = offsets[lane] / kBankBytes;
    const uint32_t bank = word % kBanks;
    for (int i = 0; i < counts[bank]; ++i) {
      if (words[bank][i] == word) return;
    }
    words[bank][counts[bank]++] = word;
    most = std::max<int>(most, counts[bank]);
  });
  return most;
}

}  // namespace

// 64-bit accesses are served half a warp at a time, and 128-bit ones a quarter. Being aligned, two
// of them meet in all their banks or in none, so their first words decide.
int bank_conflicts(const Offsets& offsets, Mask active, uint32_t bytes) {
  const uint32_t phase_lanes = kBanks * kBankBytes / std::max(bytes, kBankBytes);
  int conflicts = 0;
  for (uint32_t first = 0; first < kLanes; first += phase_lanes) {
    const Mask lanes = active & (kAllLanes >> (kLanes - phase_lanes) << first);
    if (!takes_one_pass(offsets, lanes)) conflicts += passes(offsets, lanes) - 1;
  }
  return conflicts;
}

SharedMemory::SharedMemory(const Kernel& kernel, uint32_t dynamic_bytes)
    : shift_(std::countr_zero(kernel.shared_granule | dynamic_bytes)) {
  std::vector<Extent> extents = kernel.shared_variables;
  extents.push_back({kernel.dynamic_shared_address, kernel.dynamic_shared_address + dynamic_bytes});
  for (Extent extent : extents)
    shift_ = std::min(shift_, std::countr_zero(extent.begin | extent.end));
  data_.resize(extents.back().end);
  fresh_.assign(data_.size() >> shift_, {kOutside, kNever});
  for (Extent extent : extents) {
    std::fill_n(fresh_.data() + (extent.begin >> shift_), (extent.end - extent.begin) >> shift_,
                Granule{kNever, kNever});
  }
}

void SharedMemory::begin_block() {
  granules_ = fresh_;
  repeatable_.assign(fresh_.size(), kNever);
  warp_barriers_ = {};
  now_ = block_barrier_ = kTick;
}

void SharedMemory::pass_block_barrier() {
  tick();
  block_barrier_ = now_;
}

void SharedMemory::pass_warp_barrier(uint32_t warp) {
  tick();
  warp_barriers_[warp] = now_;
}

void SharedMemory::tick() {
  now_ += kTick;
  if (now_ > kOutside - kTick) fail(CUDA_ERROR_LAUNCH_TIMEOUT, "a block passed a million barriers");
}

inline bool SharedMemory::precedes(Stamp earlier, uint32_t thread) const {
  if (earlier < block_barrier_ || (earlier & (kSeveral | kThread)) == thread) return true;
  const uint32_t warp = thread / kLanes;
  return (earlier & kThread) / kLanes == warp && earlier < warp_barriers_[warp];
}

// Between barriers the warps run in order. So of readers in no order it is enough to keep the
// first: any later writer that races with one of them races with that one, or finds it marked
// kSeveral.
// Returns whether any thread could now read the granule, and change nothing in its record.
inline bool SharedMemory::read(uint32_t granule, uint32_t thread) {
  Granule& last = granules_[granule];
  if (last.write == kNever || !precedes(last.write, thread)) {
    refuse(granule, thread, last.write, "read", "write");
  }
  last.read = precedes(last.read, thread) ? now_ | thread : last.read | kSeveral;
  return last.write < block_barrier_ && (last.read & kSeveral) != 0;
}

// Most reads of a tile repeat what other threads have just read.
inline void SharedMemory::read_all(uint32_t first, uint32_t count, uint32_t thread) {
  if (repeatable_[first] == (now_ | count)) return;
  bool is_repeatable = true;
  for (uint32_t i = 0; i < count; ++i) is_repeatable &= read(first + i, thread);
  if (is_repeatable) repeatable_[first] = now_ | count;
}

inline void SharedMemory::write(uint32_t granule, uint32_t thread, bool is_atomic) {
  Granule& last = granules_[granule];
  if (!precedes(last.read, thread)) refuse(granule, thread, last.read, "write", "read");
  if (is_atomic && last.write == kNever) refuse(granule, thread, kNever, "read", "write");
  if (precedes(last.write, thread)) {
    last.write = now_ | thread | (is_atomic ? kAtomic : 0);
  } else if (is_atomic && (last.write & kAtomic) != 0 && last.write < kOutside) {
    last.write |= kSeveral;
  } else {
    refuse(granule, thread, last.write, "write", "write");
  }
}

void SharedMemory::access(uint32_t warp, const Offsets& offsets, Mask active, uint32_t bytes,
                          Access access) {
  const int shift = shift_;
  const uint32_t count = bytes >> shift;
  const size_t size = data_.size();
  blame_each_lane(active, [&](int lane) {
    const uint32_t offset = offsets[lane];
    if (uint64_t{offset} + bytes > size) {
      refuse(offset >> shift_, 0, kOutside, writes(access) ? "write" : "read", "");
    }
    const uint32_t thread = warp * kLanes + lane;
    const uint32_t first = offset >> shift;
    if (access == Access::kRead) {
      read_all(first, count, thread);
    } else {
      for (uint32_t i = 0; i < count; ++i) write(first + i, thread, access == Access::kUpdate);
    }
  });
}

void SharedMemory::begin_copy(uint32_t offset, uint32_t bytes) {
  for (uint32_t i = offset >> shift_; i < (offset + bytes) >> shift_; ++i) {
    granules_[i].write = kInFlight;
  }
}

void SharedMemory::end_copy(uint32_t thread, uint32_t offset, uint32_t bytes) {
  for (uint32_t i = offset >> shift_; i < (offset + bytes) >> shift_; ++i) {
    granules_[i].write = now_ | thread;
  }
}

void SharedMemory::refuse(uint32_t granule, uint32_t thread, Stamp earlier, const char* verb,
                          const char* earlier_verb) const {
  const uint32_t address = granule << shift_;
  if (earlier == kOutside) {
    fail(CUDA_ERROR_ILLEGAL_ADDRESS, "out-of-bounds %s of shared memory at %u", verb, address);
  }
  if (earlier == kNever) {
    fail(CUDA_ERROR_LAUNCH_FAILED, "read of unwritten shared memory at %u (or a missing barrier)",
         address);
  }
  if (earlier == kInFlight) {
    fail(CUDA_ERROR_LAUNCH_FAILED,
         "shared-memory race at %u: a %s before the wait for the cp.async that fills it", address,
         verb);
  }
  const std::string other =
      (earlier & kThread) == thread ? "another thread" : text("thread %u", earlier & kThread);
  fail(CUDA_ERROR_LAUNCH_FAILED,
       "shared-memory race at %u: a missing barrier between this %s and a %s by %s", address, verb,
       earlier_verb, other.c_str());
}

}  // namespace simulator
