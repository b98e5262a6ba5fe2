// Choosing among the kinds of kernel, and dequantising.
#include "kernels/cpu/blocks.h"

#include <array>
#include <atomic>

#include "base/row_block.h"
#include "kernels/cpu/levels.h"

#ifdef __x86_64__
#include <cpuid.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

namespace tenon::cpu {
namespace {

constexpr unsigned bit_of(ByteProducts kind) { return 1U << static_cast<unsigned>(kind); }

unsigned detect_byte_products() {
  unsigned kinds = bit_of(ByteProducts::kPortable);
#ifdef __x86_64__
  if (!is_supported(Simd::kAvx2)) return kinds;
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  bool has_avx_vnni = __get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) != 0 && (eax & 1U << 4) != 0;
  bool has_wide_vnni = is_supported(Simd::kAvx512) && __builtin_cpu_supports("avx512vnni");
  kinds |= bit_of(ByteProducts::kAvx2) | (has_avx_vnni ? bit_of(ByteProducts::kAvxVnni) : 0) |
           (has_wide_vnni ? bit_of(ByteProducts::kAvx512Vnni) : 0);
#elif defined(__aarch64__)
  if ((getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0) kinds |= bit_of(ByteProducts::kNeonDot);
#endif
  return kinds;
}

template <class Format>
void dequantize_as(const std::byte* matrix, int64_t columns, int64_t row, float* __restrict to) {
  int64_t count = columns / Format::kLayout.size();
  for (int64_t index = 0; index < count; ++index) {
    blocks::RowBlock<Format> block(reinterpret_cast<const unsigned char*>(matrix), count, row,
                                   index);
    for (int part = 0; part < Format::kLayout.parts; ++part, to += blocks::kPartSize) {
      block.for_each_value(part, [to](int i, float value) { to[i] = value; });
    }
  }
}

template <class... Formats>
struct Dequantizers {
  static constexpr std::array kAll = {dequantize_as<Formats>...};
};

}  // namespace

// The answer is kept, for the reasons that `best_level` gives.
bool is_supported(ByteProducts kind) {
  static constinit std::atomic<unsigned> kinds{0};
  if (kinds.load(std::memory_order_relaxed) == 0) kinds = detect_byte_products();
  return (kinds.load(std::memory_order_relaxed) & bit_of(kind)) != 0;
}

ByteProducts best_byte_products(Simd level) {
  using enum ByteProducts;
  if (level == Simd::kAvx512 && is_supported(kAvx512Vnni)) return kAvx512Vnni;
  if (level == Simd::kAvx512 || level == Simd::kAvx2)
    return is_supported(kAvxVnni) ? kAvxVnni : kAvx2;
  return level == Simd::kNeon && is_supported(kNeonDot) ? kNeonDot : kPortable;
}

IntegerKernels integer_kernels([[maybe_unused]] ByteProducts kind) {
#ifdef __x86_64__
  if (kind == ByteProducts::kAvx512Vnni) return avx512_vnni_integer_kernels();
  if (kind == ByteProducts::kAvxVnni) return avx_vnni_integer_kernels();
  if (kind == ByteProducts::kAvx2) return avx2_integer_kernels();
#elif defined(__aarch64__)
  if (kind == ByteProducts::kNeonDot) return neon_integer_kernels();
#endif
  return portable_integer_kernels();
}

void dequantize_row(BlockFormat format, const std::byte* matrix, int64_t columns, int64_t row,
                    float* to) {
  blocks::AllFormats<Dequantizers>::kAll[static_cast<size_t>(format) - 1](matrix, columns, row, to);
}

}  // namespace tenon::cpu
