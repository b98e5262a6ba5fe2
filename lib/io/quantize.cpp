#include "io/quantize.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/blocks.h"
#include "base/float_mode.h"
#include "base/multiples.h"
#include "io/block_search.h"
#include "io/host_threads.h"
#include "io/tiles.h"
#include "ops/elementwise.h"
#include "ops/promotion.h"
#include "runtime/evaluate.h"
#include "runtime/host.h"

namespace tenon::io {
namespace {

// Writes into a block as a file has it, which starts as zeros.
struct BlockWriter {
  void half(int byte, float value) {
    uint16_t bits = f16_from_float(value);
    put(byte, 0, bits, 8);
    put(byte + 1, 0, bits >> 8, 8);
    is_finite &= std::isfinite(value);
  }
  // The low `count` bits of `value`.
  void put(int byte, int shift, int value, int count) const {
    bytes[byte] |= static_cast<std::byte>((value & ((1 << count) - 1)) << shift);
  }

  std::byte* bytes;
  bool is_finite = true;
};

template <int kBits>
void write_plain(float scale, const auto& numbers, BlockWriter& to) {
  constexpr int kZero = 1 << (kBits - 1);
  to.half(0, scale);
  for (int i = 0; i < 32; ++i) {
    if (kBits == 8) to.put(2 + i, 0, numbers[i], 8);
    if (kBits == 5) to.put(2 + i / 8, i % 8, (numbers[i] + kZero) >> 4, 1);
    if (kBits < 8) to.put((kBits == 5 ? 6 : 2) + i % 16, i / 16 * 4, numbers[i] + kZero, 4);
  }
}

template <int kBits>
void encode_plain(const float* values, BlockWriter& to) {
  constexpr int kZero = 1 << (kBits - 1);
  auto [scale, numbers] = search_plain(values, {32, -kZero, kZero - 1});
  write_plain<kBits>(scale, numbers, to);
}

template <int kBits>
void encode_with_minimums(const float* values, BlockWriter& to) {
  SuperBlock block = search_with_minimums(values, {32, 0, (1 << kBits) - 1});
  to.half(0, block.unit);
  to.half(2, block.minimum_unit);
  for (int which = 0; which < 2; ++which) {
    const auto& counts = which == 0 ? block.scales : block.minimums;
    for (int run = 0; run < 4; ++run) {
      to.put(4 + 4 * which + run, 0, counts[run], 6);
      to.put(4 + 4 * which + run, 6, counts[run + 4] >> 4, 2);
      to.put(12 + run, 4 * which, counts[run + 4], 4);
    }
  }
  for (int i = 0; i < 256; ++i) {
    if (kBits == 5) to.put(16 + i % 32, i / 32, block.numbers[i] >> 4, 1);
    to.put((kBits == 5 ? 48 : 16) + i / 64 * 32 + i % 32, i / 32 % 2 * 4, block.numbers[i], 4);
  }
}

void encode_six_bits(const float* values, BlockWriter& to) {
  SuperBlock block = search_signed_scales(values, {16, -32, 31});
  for (int i = 0; i < 256; ++i) {
    int number = block.numbers[i] + 32;
    to.put(i / 128 * 64 + i % 64, i / 64 % 2 * 4, number, 4);
    to.put(128 + i / 128 * 32 + i % 32, i / 32 % 4 * 2, number >> 4, 2);
  }
  for (int run = 0; run < 16; ++run) to.put(192 + run, 0, block.scales[run], 8);
  to.half(208, block.unit);
}

using Encode = void(const float* values, BlockWriter& to);

Encode* encoder_for(BlockFormat format) {
  using enum BlockFormat;
  if (format == kQ8_0) return encode_plain<8>;
  if (format == kQ4_0) return encode_plain<4>;
  if (format == kQ5_0) return encode_plain<5>;
  if (format == kQ4K) return encode_with_minimums<4>;
  if (format == kQ5K) return encode_with_minimums<5>;
  if (format == kQ6K) return encode_six_bits;
  fail(Code::kUnsupported, "format is ", format == kNone ? "none" : layout_of(format).name,
       ", but must be Q8_0, Q4_0, Q5_0, Q4_K, Q5_K or Q6_K");
}

// Whether the values, and so the block's scales, were within range.
bool encode_blocks(Encode* encode, const blocks::Layout& layout, const float* values, int64_t count,
                   std::byte* to) {
  constexpr float kTooLarge = 0x1p40F;
  if (!std::all_of(values, values + count * layout.size(),
                   [](float x) { return std::abs(x) < kTooLarge; }))
    return false;
  std::fill_n(to, count * layout.bytes(), std::byte{0});
  BlockWriter writer{to};
  for (int64_t i = 0; i < count; ++i, writer.bytes += layout.bytes())
    encode(values + i * layout.size(), writer);
  return writer.is_finite;
}

}  // namespace

Tensor quantize(const Work& work, const Tensor& weight, BlockFormat format) {
  Encode* encode = encoder_for(format);
  ops::require_float(weight, "weight");
  if (!is_symbolic(weight.shape())) checked_block_bytes(format, weight.shape());
  Ref<Buffer> buffer = on_host(work.device, buffer_of(work, ops::cast(weight, DType::kF32)));
  const auto* values = reinterpret_cast<const float*>(buffer->data());
  int64_t columns = weight.shape().back();
  const blocks::Layout& layout = layout_of(format);

  StandardFloatMode mode;
  HostThreads threads(work.device, buffer->bytes());
  auto fill = [&](int64_t first, int64_t count, std::byte* to) {
    constexpr int64_t kPieceElements = 1 << 14;
    work.cancellation.check();
    int64_t blocks = count * columns / layout.size();
    int64_t step = kPieceElements / layout.size();
    threads.run(divide_up(blocks, step), [&](int64_t piece) {
      const float* from = values + first * columns + piece * kPieceElements;
      if (encode_blocks(encode, layout, from, std::min(step, blocks - piece * step),
                        to + piece * step * layout.bytes()))
        return;
      fail(Code::kInvalidArgument, "weight, ", weight,
           ", holds NaN, an infinity, or a value too large for the f16 scales of ", format);
    });
  };
  return quantized_from_rows(work.device, format, weight.shape(), fill);
}

Tensor quantized_from_numbers(const Work& work, const Tensor& numbers, const Tensor& scales,
                              int bits) {
  using Numbers = std::array<int8_t, blocks::kPartSize>;
  BlockFormat format = bits <= 4   ? BlockFormat::kQ4_0
                       : bits == 5 ? BlockFormat::kQ5_0
                                   : BlockFormat::kQ8_0;
  auto* write = bits <= 4   ? write_plain<4, Numbers>
                : bits == 5 ? write_plain<5, Numbers>
                            : write_plain<8, Numbers>;
  Ref<Buffer> all_numbers = on_host(work.device, buffer_of(work, numbers));
  Ref<Buffer> all_scales = on_host(work.device, buffer_of(work, scales));
  int64_t row_blocks = scales.shape().back();
  auto fill = [&](int64_t first, int64_t count, std::byte* to) {
    std::fill_n(to, count * row_blocks * layout_of(format).bytes(), std::byte{0});
    BlockWriter writer{to};
    for (int64_t i = first * row_blocks; i < (first + count) * row_blocks; ++i) {
      Numbers own = reinterpret_cast<const Numbers*>(all_numbers->data())[i];
      write(reinterpret_cast<const float*>(all_scales->data())[i], own, writer);
      writer.bytes += layout_of(format).bytes();
    }
  };
  return quantized_from_rows(work.device, format, numbers.shape(), fill);
}

}  // namespace tenon::io
