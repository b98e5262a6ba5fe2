// The order that a weight's own memory may take in place of the plain one: the panels that products
// read. It has the same bytes, so nothing is lost and nothing is held twice.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tenon {

// Matrices of [depth, columns], one after another. Each is cut into panels of `width` columns, the
// last of which may be narrower, and a panel lies row after row.
struct Panels {
  bool is_plain() const { return width == 0; }
  int64_t bytes() const { return items * depth * columns * element_bytes; }
  // Of the plain matrices.
  int64_t plain_columns() const { return is_transposed ? depth : columns; }
  bool has_matrices_of(const Panels& other) const {
    return items == other.items && element_bytes == other.element_bytes &&
           bytes() == other.bytes() && plain_columns() == other.plain_columns();
  }

  // Of all the matrices together.
  int64_t count() const { return items * ((columns + width - 1) / width); }
  // Of the panel that starts at `first`.
  int64_t width_at(int64_t first) const { return std::min<int64_t>(width, columns - first); }
  int64_t offset_of(int64_t item, int64_t first) const {
    return (item * columns + first) * depth * element_bytes;
  }

  // These two move one panel's elements, between the whole in one order and the whole in the other.
  void pack(int64_t panel, const std::byte* plain, std::byte* packed) const;
  void unpack(int64_t panel, const std::byte* packed, std::byte* plain) const;
  // Copies a plain row, counting through all the matrices.
  void unpack_row(int64_t row, const std::byte* packed, std::byte* to) const;
  // Where the element that is `index`th in the plain order lies, in elements.
  int64_t place_of(int64_t index) const;

  bool operator==(const Panels&) const = default;

  int64_t items = 0;
  int64_t depth = 0;
  int64_t columns = 0;
  // A convolution's plain depth counts through each channel's taps, and a panel's through each
  // tap's channels.
  int32_t taps = 1;
  uint8_t width = 0;  // 0 for the plain order.
  uint8_t element_bytes = 0;
  // Unless 0, a full panel's rows interleave each two vectors of this many lanes.
  uint8_t interleaved_lanes = 0;
  bool is_transposed = false;  // The plain matrices are [columns, depth].
};

}  // namespace tenon
