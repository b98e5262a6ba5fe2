#include "kernels/cpu/blocks.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <span>
#include <vector>

#include "base/blocks.h"

namespace tenon::cpu {
namespace {

constexpr int64_t kBlockColumns = 256;
constexpr int64_t kBlockParts = kBlockColumns / blocks::kPartSize;
constexpr int64_t kOperandRows = 13;

// A tile of random bytes. With `extremes`, most of a block's are one of those, so that the largest
// numbers meet. A block with huge values is drawn again.
std::vector<std::byte> tile_of(BlockFormat format, const std::vector<unsigned>& extremes) {
  std::mt19937 engine(static_cast<unsigned>(format));
  const blocks::Layout& layout = layout_of(format);
  std::vector<std::byte> rows(blocks::kTileRows * row_bytes(format, kBlockColumns));
  std::vector<std::byte> tile(blocks::kTileRows * layout.bytes());
  std::vector<float> values(layout.size());
  for (size_t at = 0; at < rows.size(); at += layout.bytes()) {
    do {
      size_t usual = engine();
      for (int i = 0; i < layout.bytes(); ++i) {
        bool differs = extremes.empty() || engine() % 8 == 0;
        rows[at + i] =
            static_cast<std::byte>(differs ? engine() : extremes[usual % extremes.size()]);
      }
      rows_to_tile(format, layout.size(), 1, &rows[at], tile.data());
      dequantize_row(format, tile.data(), layout.size(), 0, values.data());
    } while (!std::ranges::all_of(values, [](float value) { return std::abs(value) < 1e12F; }));
  }
  tile.resize(rows.size());
  rows_to_tile(format, kBlockColumns, blocks::kTileRows, rows.data(), tile.data());
  return tile;
}

// `x` has whole numbers, and 127 or its negative in every part, so rounding changes nothing.
void check_kernels(BlockFormat format, ByteProducts kind, const std::vector<std::byte>& tile,
                   const std::vector<float>& x) {
  const BlockKernels& kernels = block_kernels(format, kind);
  std::vector<RoundedPart> rounded(kOperandRows * kBlockParts);
  rounding_kernel(Simd::kPortable)(x.data(), std::ssize(rounded), layout_of(format).form.runs,
                                   kernels.zero, rounded.data());
  std::vector<std::byte> panel(kBlockParts * kernels.panel_part_bytes);
  kernels.unpack(tile.data(), kBlockParts, panel.data());

  std::vector<float> alone(kOperandRows * blocks::kTileRows);
  std::vector<float> weights(kBlockColumns);
  for (int64_t row = 0; row < kOperandRows; ++row) {
    kernels.multiply_row(tile.data(), 1, &rounded[row * kBlockParts], kBlockParts,
                         &alone[row * blocks::kTileRows]);
  }
  int wrong = 0;
  for (int64_t column = 0; column < blocks::kTileRows; ++column) {
    dequantize_row(format, tile.data(), kBlockColumns, column, weights.data());
    for (int64_t row = 0; row < kOperandRows; ++row) {
      double sum = 0;
      double size = 0;
      for (int64_t k = 0; k < kBlockColumns; ++k) {
        sum += double{weights[k]} * x[row * kBlockColumns + k];
        size += std::abs(weights[k]) * 127;
      }
      wrong += std::abs(alone[row * blocks::kTileRows + column] - sum) <= 1e-5 * size ? 0 : 1;
    }
  }
  CHECK(wrong == 0);

  for (int64_t rows = 1; rows <= kOperandRows; ++rows) {
    std::vector<float> together(rows * blocks::kTileRows);
    kernels.multiply({panel.data(), kBlockParts, rounded.data(), rows, kBlockParts, together.data(),
                      blocks::kTileRows, false, nullptr, 0});
    CHECK(std::equal(together.begin(), together.end(), alone.begin()));
  }
}

TEST_CASE("blocks: every kind of kernel sums every format exactly, at the extremes too") {
  using enum ByteProducts;
  std::mt19937 engine(1);
  std::vector<float> x(kOperandRows * kBlockColumns);
  for (int64_t i = 0; i < std::ssize(x); ++i) {
    int64_t row = i / kBlockColumns;
    bool is_extreme = row < 2 || i % blocks::kPartSize == 0;
    x[i] = is_extreme ? (row % 2 == 0 ? 127 : -127) : static_cast<float>(engine() % 255) - 127;
  }
  for (int number = 1; number <= static_cast<int>(BlockFormat::kMxfp4); ++number) {
    auto format = static_cast<BlockFormat>(number);
    for (const auto& tile : {tile_of(format, {}), tile_of(format, {0, 0x7F, 0x80, 0xFF})}) {
      for (ByteProducts kind : {kPortable, kNeonDot, kAvx2, kAvxVnni, kAvx512Vnni}) {
        INFO(layout_of(format).name, " by kind ", static_cast<int>(kind));
        if (is_supported(kind)) check_kernels(format, kind, tile, x);
      }
    }
  }
}

TEST_CASE("blocks: every kind of kernel multiplies bytes exactly, for any number of rows") {
  using enum ByteProducts;
  constexpr int64_t kGroups = 5;
  constexpr int64_t kColumns = ByteProduct::kColumns;
  std::mt19937 engine(2);
  std::vector<uint8_t> x(kOperandRows * kGroups * 4);
  std::vector<int8_t> tile(kGroups * kColumns * 4);
  std::ranges::generate(x,
                        [&] { return std::clamp(static_cast<int>(engine() % 768) - 256, 0, 255); });
  std::ranges::generate(
      tile, [&] { return std::clamp(static_cast<int>(engine() % 768) - 384, -128, 127); });
  std::vector<int32_t> expected(kOperandRows * kColumns);
  for (int64_t i = 0; i < std::ssize(expected); ++i) {
    for (int64_t k = 0; k < 4 * kGroups; ++k) {
      expected[i] +=
          x[i / kColumns * 4 * kGroups + k] * tile[(k / 4 * kColumns + i % kColumns) * 4 + k % 4];
    }
  }
  for (ByteProducts kind : {kPortable, kNeonDot, kAvx2, kAvxVnni, kAvx512Vnni}) {
    for (int64_t rows = 1; is_supported(kind) && rows <= kOperandRows; ++rows) {
      std::vector<int32_t> sums(rows * kColumns);
      integer_kernels(kind).multiply_bytes({std::as_bytes(std::span(x)).data(), rows, kGroups,
                                            std::as_bytes(std::span(tile)).data(), sums.data(),
                                            kColumns});
      CHECK(std::equal(sums.begin(), sums.end(), expected.begin()));
    }
  }
}

}  // namespace
}  // namespace tenon::cpu
