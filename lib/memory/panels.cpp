#include "memory/panels.h"

#include <array>
#include <cstring>

namespace tenon {
namespace {

// Where a column lies in a row of its panel.
int64_t place_in_row(const Panels& panels, int64_t width, int64_t column) {
  int64_t lanes = width == panels.width ? panels.interleaved_lanes : 0;
  if (lanes == 0) return column;
  return (column & -2 * lanes) + column % lanes * 2 + column / lanes % 2;
}

template <class Body>
void with_element_bytes(const Panels& panels, const Body& body) {
  if (panels.element_bytes == 2) return body(std::integral_constant<int64_t, 2>());
  if (panels.element_bytes == 4) return body(std::integral_constant<int64_t, 4>());
  body(std::integral_constant<int64_t, 8>());
}

// Calls move(offset in the plain order, offset in the panels, bytes) to cover one panel.
template <class Move>
void for_each_run(const Panels& panels, int64_t panel, const Move& move) {
  // Columns that lie far apart share a cache's set, which holds no more than this many lines.
  constexpr int64_t kTogether = 8;
  const int64_t per_item = panels.count() / panels.items;
  const int64_t first = panel % per_item * panels.width;
  const int64_t width = panels.width_at(first);
  const int64_t depth = panels.depth;
  const int64_t taps = panels.taps;
  with_element_bytes(panels, [&](auto size) {
    const int64_t row_stride = (panels.is_transposed ? 1 : panels.columns) * size;
    const int64_t column_stride = (panels.is_transposed ? depth : 1) * size;
    const int64_t plain = panels.offset_of(panel / per_item, 0) + first * column_stride;
    const int64_t packed = panels.offset_of(panel / per_item, first);
    if (!panels.is_transposed && panels.interleaved_lanes == 0) {
      for (int64_t row = 0; row < depth; ++row) {
        move(plain + row * row_stride, packed + row * width * size, width * size);
      }
      return;
    }
    for (int64_t column = 0; column < width; column += kTogether) {
      const int64_t count = std::min(kTogether, width - column);
      std::array<int64_t, kTogether> places{};
      for (int64_t i = 0; i < count; ++i)
        places[i] = place_in_row(panels, width, column + i) * size;
      int64_t from = plain + column * column_stride;
      for (int64_t channel = 0, channels = depth / taps; channel < channels; ++channel) {
        for (int64_t tap = 0; tap < taps; ++tap, from += row_stride) {
          int64_t to = packed + (tap * channels + channel) * width * size;
          for (int64_t i = 0; i < count; ++i) move(from + i * column_stride, to + places[i], size);
        }
      }
    }
  });
}

}  // namespace

void Panels::pack(int64_t panel, const std::byte* plain, std::byte* packed) const {
  for_each_run(*this, panel, [=](int64_t in_plain, int64_t in_packed, auto count) {
    std::memcpy(packed + in_packed, plain + in_plain, count);
  });
}

void Panels::unpack(int64_t panel, const std::byte* packed, std::byte* plain) const {
  for_each_run(*this, panel, [=](int64_t in_plain, int64_t in_packed, auto count) {
    std::memcpy(plain + in_plain, packed + in_packed, count);
  });
}

void Panels::unpack_row(int64_t row, const std::byte* packed, std::byte* to) const {
  with_element_bytes(*this, [&](auto size) {
    if (is_transposed) {
      const int64_t column = row % columns;
      const int64_t step = width_at(column - column % width) * size;
      const std::byte* from = packed + place_of(row * depth) * size;
      for (int64_t tap = 0, channels = depth / taps; tap < taps; ++tap) {
        std::byte* next = to + tap * size;
        for (int64_t i = 0, stride = taps * size; i < channels; ++i, from += step, next += stride) {
          std::memcpy(next, from, size);
        }
      }
      return;
    }
    const int64_t item = row / depth;
    for (int64_t first = 0; first < columns; first += width) {
      const int64_t own_width = width_at(first);
      const std::byte* from = packed + offset_of(item, first) + row % depth * own_width * size;
      for (int64_t i = 0; i < own_width; ++i) {
        std::memcpy(to + (first + i) * size, from + place_in_row(*this, own_width, i) * size, size);
      }
    }
  });
}

int64_t Panels::place_of(int64_t index) const {
  const int64_t within = index % (depth * columns);
  const int64_t column = is_transposed ? within / depth : within % columns;
  int64_t row = is_transposed ? within % depth : within / columns;
  if (taps > 1) row = row % taps * (depth / taps) + row / taps;
  const int64_t first = column - column % width;
  const int64_t own_width = width_at(first);
  return index - within + first * depth + row * own_width +
         place_in_row(*this, own_width, column - first);
}

}  // namespace tenon
