// What the kernels of blocks.h for AVX2 and for AVX-VNNI share. Include it after blocks-inl.h.
#pragma once

namespace tenon::cpu {

// `Cpu` gives each file a copy of its own, with its own instructions.
template <class Cpu>
struct Wide256 {
  using Words = uint32_t __attribute__((vector_size(32)));
  using Reals = float __attribute__((vector_size(32)));

  static constexpr int kVectors = 2;
  static constexpr int kByteVectors = 2;
  static constexpr bool kLowersUnsigned = false;

  TENON_BLOCK_INLINE Reals multiply_add(Reals a, Reals b, Reals c) {
    return _mm256_fmadd_ps(a, b, c);
  }
  TENON_BLOCK_INLINE Reals scaled(Reals sums, Reals scale, Reals origin) {
    return multiply_add(sums, scale, origin);
  }
  TENON_BLOCK_INLINE Reals halves(Words words) {
    auto low = __m256i(words & 0xFFFF);
    return _mm256_cvtph_ps(
        _mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1)));
  }
  TENON_BLOCK_INLINE Reals load_halves(const void* from) {
    return _mm256_cvtph_ps(_mm_loadu_si128(static_cast<const __m128i*>(from)));
  }
  TENON_BLOCK_INLINE Words look_up(blocks::Table table, Words words) {
    auto low = static_cast<int64_t>(table.low);
    auto high = static_cast<int64_t>(table.high);
    return Words(_mm256_shuffle_epi8(_mm256_set_epi64x(high, low, high, low), __m256i(words)));
  }
};

}  // namespace tenon::cpu
