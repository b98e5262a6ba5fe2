// The kernels of blocks.h for AVX2.
#ifdef __x86_64__

#include <hwy/base.h>
#include <immintrin.h>

#include "kernels/cpu/blocks.h"
#include "kernels/cpu/prefetcher.h"

HWY_PUSH_ATTRIBUTES("avx2,fma,f16c")
#include "kernels/cpu/blocks-inl.h"
#include "kernels/cpu/blocks_256-inl.h"
#include "kernels/cpu/bytes-inl.h"

namespace tenon::cpu {
namespace {

struct Avx2 : Wide256<Avx2> {
  static constexpr int kRows = 4;
  static constexpr int kByteRows = 4;
  static constexpr bool kSumsInWords = false;
  static constexpr bool kNeedsUnsigned = false;

  // A pair's sum saturates at 16 bits. It cannot reach that from numbers of at most 128, so a
  // signed one gives its sign to the other operand. The last line keeps g++ from reordering the
  // additions, which would need more registers than there are.
  template <int kBits>
  TENON_BLOCK_INLINE Words step(Words sums, Words numbers, Words group) {
    auto left = __m256i(numbers);
    auto right = __m256i(group);
    __m256i pairs = kBits == 8
                        ? _mm256_maddubs_epi16(_mm256_abs_epi8(left), _mm256_sign_epi8(right, left))
                        : _mm256_maddubs_epi16(left, right);
    sums = Words(_mm256_add_epi16(__m256i(sums), pairs));
    asm("" : "+x"(sums));
    return sums;
  }
  // Widened to 16 bits, nothing saturates.
  TENON_BLOCK_INLINE Words add_bytes(Words sums, Words group, Words numbers) {
    auto right = __m256i(numbers);
    __m256i even = _mm256_madd_epi16(__m256i(group & 0x00FF00FF),
                                     _mm256_srai_epi16(_mm256_slli_epi16(right, 8), 8));
    __m256i odd =
        _mm256_madd_epi16(_mm256_srli_epi16(__m256i(group), 8), _mm256_srai_epi16(right, 8));
    sums += Words(even) + Words(odd);
    asm("" : "+x"(sums));
    return sums;
  }
  TENON_BLOCK_INLINE Words widen(Words halves) {
    return Words(_mm256_madd_epi16(__m256i(halves), _mm256_set1_epi16(1)));
  }
};

}  // namespace

IntegerKernels avx2_integer_kernels() {
  return {BlockLoops<Avx2>::kernels(), ByteLoops<Avx2>::multiply};
}

}  // namespace tenon::cpu
HWY_POP_ATTRIBUTES

#endif  // __x86_64__
