#include "base/blocks.h"

#include <array>
#include <cstring>

namespace tenon {
namespace {

using blocks::kTileRows;
using blocks::Layout;

// Swaps the bits that `mask` has with those `distance` above them.
constexpr uint32_t swap_bits(uint32_t word, uint32_t mask, int distance) {
  uint32_t differing = (word ^ word >> distance) & mask;
  return word ^ differing ^ differing << distance;
}

// Moving bit 4g + b to 8b + g rotates the five bits of its position, which is four exchanges.
template <bool kForwards>
constexpr uint32_t spread(uint32_t word) {
  constexpr std::array<std::pair<uint32_t, int>, 4> kSwaps = {
      {{0x22222222, 1}, {0x0A0A0A0A, 3}, {0x00CC00CC, 6}, {0x0000F0F0, 12}}};
  for (int i = 0; i < 4; ++i) {
    const auto& [mask, distance] = kSwaps[kForwards ? i : 3 - i];
    word = swap_bits(word, mask, distance);
  }
  return word;
}

template <class Format, bool kToTile>
void move_tile(int64_t count, int64_t rows, const std::byte* from, std::byte* to) {
  constexpr Layout kLayout = Format::kLayout;
  constexpr int64_t kOddBytes = kLayout.odd_before + kLayout.odd_after;
  auto move = [&](int64_t in_file, int64_t in_tile, int64_t bytes, bool spreads) {
    uint32_t word = 0;
    std::memcpy(&word, from + (kToTile ? in_file : in_tile), bytes);
    if (spreads) word = spread<kToTile>(word);
    std::memcpy(to + (kToTile ? in_tile : in_file), &word, bytes);
  };
  for (int64_t block = 0; block < count; ++block) {
    for (int64_t row = 0; row < rows; ++row) {
      int64_t file = (row * count + block) * kLayout.bytes();
      int64_t tile = block * kTileRows * kLayout.bytes();
#pragma GCC unroll 8
      for (int64_t word = 0; word < kLayout.words; ++word) {
        move(file + kLayout.odd_before + 4 * word, tile + 4 * (word * kTileRows + row), 4,
             word == kLayout.spread_word);
      }
      int64_t words_bytes = int64_t{4} * kLayout.words;
      move(kLayout.odd_before > 0 ? file : file + words_bytes,
           tile + words_bytes * kTileRows + row * kOddBytes, kOddBytes, false);
    }
  }
}

struct FormatRow {
  using Move = void(int64_t count, int64_t rows, const std::byte* from, std::byte* to);

  Layout layout;
  Move* to_tile;
  Move* to_rows;
};

template <class... Formats>
struct FormatRows {
  static constexpr std::array kAll = {
      FormatRow{Formats::kLayout, move_tile<Formats, true>, move_tile<Formats, false>}...};
};

constexpr const auto& kFormatRows = blocks::AllFormats<FormatRows>::kAll;

const FormatRow& row_of(BlockFormat format) { return kFormatRows[static_cast<size_t>(format) - 1]; }

}  // namespace

const Layout& layout_of(BlockFormat format) { return row_of(format).layout; }

std::optional<BlockFormat> format_with_file_type(int64_t type) {
  for (size_t i = 0; i < kFormatRows.size(); ++i) {
    if (kFormatRows[i].layout.file_type == type) return static_cast<BlockFormat>(i + 1);
  }
  return std::nullopt;
}

void rows_to_tile(BlockFormat format, int64_t columns, int64_t rows, const std::byte* from,
                  std::byte* tile) {
  if (rows < kTileRows) std::memset(tile, 0, kTileRows * row_bytes(format, columns));
  row_of(format).to_tile(columns / layout_of(format).size(), rows, from, tile);
}

void tile_to_rows(BlockFormat format, int64_t columns, int64_t rows, const std::byte* tile,
                  std::byte* to) {
  row_of(format).to_rows(columns / layout_of(format).size(), rows, tile, to);
}

}  // namespace tenon
