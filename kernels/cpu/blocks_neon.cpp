// The kernels of blocks.h for NEON's dot products.
#ifdef __aarch64__

#include <arm_neon.h>

#include "kernels/cpu/blocks.h"
#include "kernels/cpu/prefetcher.h"

#include "kernels/cpu/blocks-inl.h"
#include "kernels/cpu/blocks_128-inl.h"
#include "kernels/cpu/bytes-inl.h"

namespace tenon::cpu {
namespace {

struct NeonDot : Wide128<NeonDot> {
  static constexpr int kRows = 3;
  static constexpr int kByteRows = 5;
  static constexpr bool kLowersUnsigned = true;
  static constexpr bool kSumsInWords = true;

  // Written out, it needs no option of the compiler's.
  template <int>
  TENON_BLOCK_INLINE Words step(Words sums, Words numbers, Words group) {
    asm(".arch armv8.2-a+dotprod\n\tsdot %0.4s, %1.16b, %2.16b"
        : "+w"(sums)
        : "w"(numbers), "w"(group));
    return sums;
  }
  TENON_BLOCK_INLINE Words add_bytes(Words sums, Words group, Words numbers) {
    return step<8>(sums, numbers, group ^ 0x80808080U);
  }
  TENON_BLOCK_INLINE Reals multiply_add(Reals a, Reals b, Reals c) {
    return Reals(vfmaq_f32(float32x4_t(c), float32x4_t(a), float32x4_t(b)));
  }
  TENON_BLOCK_INLINE Reals scaled(Reals sums, Reals scale, Reals origin) {
    return multiply_add(sums, scale, origin);
  }
  TENON_BLOCK_INLINE Words look_up(blocks::Table table, Words words) {
    return Words(vqtbl1q_u8(__builtin_bit_cast(uint8x16_t, table), uint8x16_t(words)));
  }
};

}  // namespace

IntegerKernels neon_integer_kernels() {
  return {BlockLoops<NeonDot>::kernels(), ByteLoops<NeonDot>::multiply};
}

}  // namespace tenon::cpu

#endif  // __aarch64__
