#include "backend/cpu/fft/fft_method.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/multiples.h"

namespace tenon::cpu {
namespace {

constexpr double kColumnsWork = 4;
constexpr double kRowsWork = 20;
constexpr double kTransposingWork = 12;
constexpr double kFactorWork = 8;

FftSplit best_exact_split(int64_t length, int64_t lanes) {
  FftSplit best = {0, 0, HUGE_VAL};
  if (!fits_a_tile(length)) return best;
  auto tiles_work = [&](int64_t size, int64_t count, double more) {
    double each = passes_work(size) + kColumnsWork + more;
    return static_cast<double>(divide_up(count, lanes)) *
           (kTileWork + static_cast<double>(size) * each);
  };
  auto consider = [&](int64_t rows, int64_t columns) {
    double work = tiles_work(rows, columns, kFactorWork) + tiles_work(columns, rows, 0) +
                  kTransposingWork * static_cast<double>(divide_up(rows, lanes) * columns);
    if (work < best.work) best = {rows, columns, work};
  };
  for (int64_t factor = 1; factor * factor <= length; ++factor) {
    if (length % factor != 0) continue;
    consider(factor, length / factor);
    consider(length / factor, factor);
  }
  return best;
}

}  // namespace

Ints fft_radices(int64_t length) {
  Ints radices;
  auto take = [&](int64_t radix) {
    for (; length % radix == 0; length /= radix) radices.push_back(radix);
  };
  // Two fours are quicker than an eight and a two.
  if (int twos = std::countr_zero(static_cast<uint64_t>(length)); twos > 1 && twos % 3 == 1) {
    radices = {4, 4};
    length /= 16;
  }
  for (int64_t radix : {8, 4, 2}) take(radix);
  for (int64_t radix = 3; radix <= std::min(length, kLargestRadix); radix += 2) take(radix);
  // The first pass has no twiddles, and the last ones stride furthest.
  std::ranges::sort(radices, std::greater());
  return radices;
}

bool fits_a_tile(int64_t length) { return element_count(fft_radices(length)) == length; }

double passes_work(int64_t length) {
  double work = 0;
  for (int64_t radix : fft_radices(length)) {
    work += radix <= 4 ? 7 : radix == 8 ? 10 : static_cast<double>(radix + (radix < 8 ? 6 : 10));
  }
  // A tile of more than this waits for the second cache, and then for the third.
  constexpr int64_t kNearLength = 256;
  return work *
         (1 + 0.1 * std::log2(static_cast<double>(std::max(length, kNearLength)) / kNearLength));
}

double moving_work(const Lines& lines, int64_t lanes) {
  if (lines.are_paired_columns() || lines.are_real_columns()) return kColumnsWork;
  if (lines.are_rows() && lines.count >= lanes) return kRowsWork;
  return kColumnsWork * static_cast<double>(1 + std::min(lines.count, lanes));
}

// Bluestein's convolution may have any length from twice the line's, less one.
FftSplit best_split(int64_t length, int64_t lanes) {
  FftSplit best = best_exact_split(length, lanes);
  if (std::has_single_bit(static_cast<uint64_t>(length))) return best;
  for (int64_t padded : {1, 3, 5, 7, 9, 15, 21, 25, 27, 35, 45}) {
    while (padded < 2 * length - 1) padded *= 2;
    FftSplit split = best_exact_split(padded, lanes);
    split.work = 2 * split.work + 2 * kFactorWork * static_cast<double>(divide_up(padded, lanes));
    if (split.work < best.work) best = split;
  }
  return best;
}

}  // namespace tenon::cpu
