// The kernels of blocks.h for any processor.

#include "kernels/cpu/blocks.h"
#include "kernels/cpu/prefetcher.h"

#include "kernels/cpu/blocks-inl.h"
#include "kernels/cpu/blocks_128-inl.h"
#include "kernels/cpu/bytes-inl.h"

namespace tenon::cpu {
namespace {

struct Portable : Wide128<Portable> {
  using Shorts = int16_t __attribute__((vector_size(16)));
  using UnsignedShorts = uint16_t __attribute__((vector_size(16)));

  static constexpr int kRows = 1;
  static constexpr int kByteRows = 2;
  static constexpr bool kLowersUnsigned = false;
  static constexpr bool kSumsInWords = false;

  TENON_BLOCK_INLINE Shorts even_bytes(Words words) {
    return Shorts(UnsignedShorts(words) << 8) >> 8;
  }
  TENON_BLOCK_INLINE Shorts odd_bytes(Words words) { return Shorts(words) >> 8; }

  template <int>
  TENON_BLOCK_INLINE Words step(Words sums, Words numbers, Words group) {
    return Words(Shorts(sums) + even_bytes(numbers) * even_bytes(group) +
                 odd_bytes(numbers) * odd_bytes(group));
  }
  TENON_BLOCK_INLINE Words widen(Words halves) {
    return Words((Integers(halves << 16) >> 16) + (Integers(halves) >> 16));
  }
  TENON_BLOCK_INLINE Words add_bytes(Words sums, Words group, Words numbers) {
    Shorts even = Shorts(group & 0x00FF00FF) * even_bytes(numbers);
    Shorts odd = Shorts(UnsignedShorts(group) >> 8) * odd_bytes(numbers);
    return sums + widen(Words(even)) + widen(Words(odd));
  }
  TENON_BLOCK_INLINE Reals multiply_add(Reals a, Reals b, Reals c) { return a * b + c; }
  TENON_BLOCK_INLINE Reals scaled(Reals sums, Reals scale, Reals /*origin*/) {
    return (sums - __builtin_bit_cast(float, kSumOrigin)) * scale;
  }
  [[gnu::noinline]] static Words look_up(blocks::Table table, Words words) {
    using Bytes = uint8_t __attribute__((vector_size(16)));
    auto entries = __builtin_bit_cast(Bytes, table);
    auto bytes = Bytes(words);
    for (int i = 0; i < 16; ++i) bytes[i] = entries[bytes[i] & 15];
    return Words(bytes);
  }
};

}  // namespace

IntegerKernels portable_integer_kernels() {
  return {BlockLoops<Portable>::kernels(), ByteLoops<Portable>::multiply};
}

}  // namespace tenon::cpu
