// What the portable kernels of blocks.h and those for NEON share. Include it after blocks-inl.h.
#pragma once

namespace tenon::cpu {

// `Cpu` gives each file a copy of its own, with its own instructions.
template <class Cpu>
struct Wide128 {
  using Words = uint32_t __attribute__((vector_size(16)));
  using Integers = int32_t __attribute__((vector_size(16)));
  using Reals = float __attribute__((vector_size(16)));

  static constexpr int kVectors = 4;
  static constexpr int kByteVectors = 4;
  static constexpr bool kNeedsUnsigned = false;

  // No step takes a subnormal f32, which could be slow or flushed.
  TENON_BLOCK_INLINE Reals halves(Words words) {
    Words size = words & 0x7FFF;
    Words normal = (size << 13) + (size < 0x7C00 ? Words() + (112 << 23) : Words() + (224 << 23));
    auto subnormal = Words(__builtin_convertvector(Integers(size), Reals) * 0x1p-24F);
    return Reals((size < 0x400 ? subnormal : normal) | (words & 0x8000) << 16);
  }
  TENON_BLOCK_INLINE Reals load_halves(const void* from) {
    uint16_t bits[4];
    __builtin_memcpy(bits, from, sizeof(bits));
    return halves(Words{bits[0], bits[1], bits[2], bits[3]});
  }
};

}  // namespace tenon::cpu
