// Choosing the scales and the numbers of a block, for the least squared error.
#pragma once

#include <array>
#include <cstdint>

namespace tenon::io {

// A run of `size` values is scale * number - minimum, with numbers from `least` to `most`.
struct Grid {
  int size;
  int least;
  int most;
};

// With one scale, which is an f16.
struct PlainBlock {
  float scale;
  std::array<int8_t, 32> numbers;
};

// Each run's scale is a whole number of `unit`s, and its minimum of `minimum_unit`s, which are
// f16s.
struct SuperBlock {
  float unit = 0;
  float minimum_unit = 0;
  std::array<int8_t, 16> scales = {};
  std::array<int8_t, 16> minimums = {};
  std::array<int8_t, 256> numbers = {};
};

// The values are finite. A scale or a unit that an f16 cannot hold comes out infinite.
PlainBlock search_plain(const float* values, Grid grid);
// With scales from -128 to 127, and no minimums.
SuperBlock search_signed_scales(const float* values, Grid grid);
// With scales and minimums from 0 to 63.
SuperBlock search_with_minimums(const float* values, Grid grid);

}  // namespace tenon::io
