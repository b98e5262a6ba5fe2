// Rounding the other operand of a product with blocks.
#include <bit>

#include "base/block_formats.h"
#include "kernels/cpu/blocks.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/blocks_rounding.cpp"
#include "kernels/cpu/per_level.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// The peak is taken among the bits, where NaN is above infinity, so either reaches the scale.
template <int kRuns>
void round_runs(const float* x, int64_t parts, int32_t zero, RoundedPart* to) {
  constexpr int kRunSize = blocks::kPartSize / kRuns;
  const hn::CappedTag<float, 16> reals;
  const hn::RebindToSigned<decltype(reals)> integers;
  const hn::Rebind<int8_t, decltype(reals)> bytes;
  constexpr int kLanes = hn::MaxLanes(reals);
  for (const RoundedPart* end = to + parts; to != end; ++to, x += blocks::kPartSize) {
    auto peaks = hn::Set(integers, std::bit_cast<int32_t>(blocks::kLeastPeak));
    for (int i = 0; i < blocks::kPartSize; i += kLanes) {
      peaks = hn::Max(peaks, hn::BitCast(integers, hn::Abs(hn::LoadU(reals, x + i))));
    }
    auto peak = std::bit_cast<float>(hn::GetLane(hn::MaxOfLanes(integers, peaks)));
    auto factor = hn::Set(reals, 127 / peak);
    float scale = to->scale = peak / 127;
    for (int run = 0; run < kRuns; ++run) {
      auto sums = hn::Zero(integers);
      for (int i = run * kRunSize; i < (run + 1) * kRunSize; i += kLanes) {
        // Adding the origin rounds to a whole number, which is then in the low bits.
        auto origin = hn::Set(integers, kSumOrigin);
        auto shifted =
            hn::Add(hn::Mul(hn::LoadU(reals, x + i), factor), hn::BitCast(reals, origin));
        auto whole = hn::Sub(hn::BitCast(integers, shifted), origin);
        hn::StoreU(hn::DemoteTo(bytes, whole), bytes, reinterpret_cast<int8_t*>(to->groups) + i);
        sums = hn::Add(sums, whole);
      }
      auto sum = static_cast<int16_t>(hn::GetLane(hn::SumOfLanes(integers, sums)));
      to->starts[run] = kSumOrigin - zero * sum;
      to->totals[run] = -scale * static_cast<float>(sum);
    }
  }
}

void round_parts(const float* x, int64_t parts, int runs, int32_t zero, RoundedPart* to) {
  (runs == 1 ? round_runs<1> : round_runs<2>)(x, parts, zero, to);
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
RoundParts rounding_kernel(Simd level) { return TENON_AT_LEVEL(level, round_parts); }
}  // namespace tenon::cpu
#endif
