// The kernels of blocks.h for AVX2.
#ifdef __x86_64__

#include <hwy/base.h>
#include <immintrin.h>

#include "kernels/cpu/blocks.h"
#include "kernels/cpu/prefetcher.h"

HWY_PUSH_ATTRIBUTES("avx2,fma,f16c")
#include "kernels/cpu/blocks-inl.h"
#include "kernels/cpu/blocks_256-inl.h"

namespace tenon::cpu {
namespace {

struct Avx2 : Wide256<Avx2> {
  static constexpr int kRows = 4;
  static constexpr bool kSumsInWords = false;
  static constexpr bool kNeedsUnsigned = false;

  // A pair's sum saturates at 16 bits. It cannot reach that from numbers of at most 128, so a signed
  // one gives its sign to the other operand. The last line keeps g++ from reordering the additions,
  // which would need more registers than there are.
  template <int kBits>
  TENON_BLOCK_INLINE Words step(Words sums, Words numbers, Words group) {
    auto left = __m256i(numbers);
    auto right = __m256i(group);
    __m256i pairs = kBits == 8 ? _mm256_maddubs_epi16(_mm256_abs_epi8(left), _mm256_sign_epi8(right, left)) : _mm256_maddubs_epi16(left, right);
    sums = Words(_mm256_add_epi16(__m256i(sums), pairs));
    asm("" : "+x"(sums));
    return sums;
  }
  TENON_BLOCK_INLINE Words widen(Words halves) { return Words(_mm256_madd_epi16(__m256i(halves), _mm256_set1_epi16(1))); }
};

}  // namespace

const BlockKernels* avx2_block_kernels() { return BlockLoops<Avx2>::kernels(); }

}  // namespace tenon::cpu
HWY_POP_ATTRIBUTES

#endif  // __x86_64__
