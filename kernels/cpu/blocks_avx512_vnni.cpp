// The kernels of blocks.h for AVX-512 with VNNI.
#ifdef __x86_64__

#include <hwy/base.h>
#include <immintrin.h>

#include "kernels/cpu/blocks.h"
#include "kernels/cpu/prefetcher.h"

HWY_PUSH_ATTRIBUTES("avx2,fma,f16c,avx512f,avx512vl,avx512dq,avx512bw,avx512vnni")
#include "kernels/cpu/blocks-inl.h"
#include "kernels/cpu/bytes-inl.h"

namespace tenon::cpu {
namespace {

struct Avx512Vnni {
  using Words = uint32_t __attribute__((vector_size(64)));
  using Reals = float __attribute__((vector_size(64)));

  static constexpr int kVectors = 2;
  static constexpr int kRows = 6;
  static constexpr int kByteVectors = 4;
  static constexpr int kByteRows = 6;
  static constexpr bool kLowersUnsigned = false;
  static constexpr bool kSumsInWords = true;
  static constexpr bool kNeedsUnsigned = true;
  static constexpr __mmask16 kAll = 0xFFFF;  // Unmasked forms make g++ 12 warn of unset lanes.

  // As an intrinsic, g++ copies the sums to another register and back at each step.
  template <int>
  TENON_BLOCK_INLINE Words step(Words sums, Words numbers, Words group) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(numbers), "v"(group));
    return sums;
  }
  TENON_BLOCK_INLINE Words add_bytes(Words sums, Words group, Words numbers) {
    return step<8>(sums, group, numbers);
  }
  TENON_BLOCK_INLINE Reals multiply_add(Reals a, Reals b, Reals c) {
    return _mm512_fmadd_ps(a, b, c);
  }
  TENON_BLOCK_INLINE Reals scaled(Reals sums, Reals scale, Reals origin) {
    return multiply_add(sums, scale, origin);
  }
  TENON_BLOCK_INLINE Reals halves(Words words) {
    return _mm512_maskz_cvtph_ps(kAll, _mm512_maskz_cvtepi32_epi16(kAll, __m512i(words)));
  }
  TENON_BLOCK_INLINE Reals load_halves(const void* from) {
    return _mm512_maskz_cvtph_ps(kAll, _mm256_loadu_si256(static_cast<const __m256i*>(from)));
  }
  TENON_BLOCK_INLINE Words look_up(blocks::Table table, Words words) {
    auto low = static_cast<int64_t>(table.low);
    auto high = static_cast<int64_t>(table.high);
    return Words(_mm512_shuffle_epi8(_mm512_set4_epi64(high, low, high, low), __m512i(words)));
  }
};

}  // namespace

IntegerKernels avx512_vnni_integer_kernels() {
  return {BlockLoops<Avx512Vnni>::kernels(), ByteLoops<Avx512Vnni>::multiply};
}

}  // namespace tenon::cpu
HWY_POP_ATTRIBUTES

#endif  // __x86_64__
