// The kernels of blocks.h for AVX-VNNI.
#ifdef __x86_64__

#include <hwy/base.h>
#include <immintrin.h>

#include "kernels/cpu/blocks.h"
#include "kernels/cpu/prefetcher.h"

HWY_PUSH_ATTRIBUTES("avx2,fma,f16c,avxvnni")
#include "kernels/cpu/blocks-inl.h"
#include "kernels/cpu/blocks_256-inl.h"
#include "kernels/cpu/bytes-inl.h"

namespace tenon::cpu {
namespace {

struct AvxVnni : Wide256<AvxVnni> {
  static constexpr int kRows = 5;
  static constexpr int kByteRows = 6;
  static constexpr bool kSumsInWords = true;
  static constexpr bool kNeedsUnsigned = true;

  template <int>
  TENON_BLOCK_INLINE Words step(Words sums, Words numbers, Words group) {
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(numbers), "x"(group));
    return sums;
  }
  TENON_BLOCK_INLINE Words add_bytes(Words sums, Words group, Words numbers) {
    return step<8>(sums, group, numbers);
  }
};

}  // namespace

IntegerKernels avx_vnni_integer_kernels() {
  return {BlockLoops<AvxVnni>::kernels(), ByteLoops<AvxVnni>::multiply};
}

}  // namespace tenon::cpu
HWY_POP_ATTRIBUTES

#endif  // __x86_64__
