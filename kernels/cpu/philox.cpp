#include "kernels/cpu/philox.h"

#include <cstring>

#define HWY_TARGET_INCLUDE "kernels/cpu/philox.cpp"
#include "kernels/cpu/per_level.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// Each lane works on a block of its own. A 32-bit word sits in the low half of a 64-bit lane, where
// the widening multiply wants it, and the high half may hold anything.
using Tag = hn::ScalableTag<uint64_t>;
using Words = hn::Vec<Tag>;

constexpr int64_t kLanes = hn::MaxLanes(Tag());
// A round waits for a multiply, so it takes several independent vectors to keep the ports busy.
constexpr int64_t kVectors = HWY_TARGET == HWY_AVX3 ? 4 : 2;
constexpr int64_t kBatchBytes = kVectors * kLanes * kPhiloxBlockBytes;

HWY_INLINE Words multiply_low_halves(Words words, uint32_t factor) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(Tag(), (hn::GetLane(words) & UINT32_MAX) * factor);
#else
  const hn::Repartition<uint32_t, Tag> halves;
  return hn::MulEven(hn::BitCast(halves, words), hn::Set(halves, factor));
#endif
}

HWY_INLINE Words join(Words low, Words high) {
  return hn::Or(hn::And(low, hn::Set(Tag(), UINT32_MAX)), hn::ShiftLeft<32>(high));
}

HWY_INLINE void write_batch(uint64_t key, uint64_t stream, uint64_t first_block, std::byte* to) {
  const Tag tag;
  Words words[kVectors][4];
  for (int64_t i = 0; i < kVectors; ++i) {
    words[i][0] = hn::Add(hn::Iota(tag, 0), hn::Set(tag, first_block + i * kLanes));
    words[i][1] = hn::ShiftRight<32>(words[i][0]);
    words[i][2] = hn::Set(tag, stream);
    words[i][3] = hn::Set(tag, stream >> 32);
  }
  Words low_key = hn::Set(tag, key);
  Words high_key = hn::Set(tag, key >> 32);
  for (int round = 0; round < 10; ++round) {
    for (auto& block : words) {
      Words first = multiply_low_halves(block[0], 0xD2511F53);
      Words second = multiply_low_halves(block[2], 0xCD9E8D57);
      block[0] = hn::Xor(hn::ShiftRight<32>(second), hn::Xor(block[1], low_key));
      block[1] = second;
      block[2] = hn::Xor(hn::ShiftRight<32>(first), hn::Xor(block[3], high_key));
      block[3] = first;
    }
    low_key = hn::Add(low_key, hn::Set(tag, 0x9E3779B9));
    high_key = hn::Add(high_key, hn::Set(tag, 0xBB67AE85));
  }
  for (int64_t i = 0; i < kVectors; ++i) {
    hn::StoreInterleaved2(join(words[i][0], words[i][1]), join(words[i][2], words[i][3]), tag,
                          reinterpret_cast<uint64_t*>(to) + 2 * i * kLanes);
  }
}

void philox(uint64_t key, uint64_t stream, uint64_t first_block, std::byte* to, int64_t bytes) {
  for (int64_t done = 0; done < bytes; done += kBatchBytes) {
    alignas(uint64_t) std::byte tail[kBatchBytes];
    bool is_whole = bytes - done >= kBatchBytes;
    write_batch(key, stream, first_block + done / kPhiloxBlockBytes, is_whole ? to + done : tail);
    if (!is_whole) std::memcpy(to + done, tail, bytes - done);
  }
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

Philox philox_kernel(Simd level) { return TENON_AT_LEVEL(level, philox); }

}  // namespace tenon::cpu
#endif
