#include "io/block_search.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <span>

#include "base/scalar.h"

namespace tenon::io {
namespace {

using Four = float __attribute__((vector_size(16)));

constexpr float kNoFit = std::numeric_limits<float>::infinity();

float as_half(float value) { return float_from_f16(f16_from_float(value)); }
float inverse_or_zero(float value) { return std::abs(value) > 0x1p-100F ? 1 / value : 0; }

struct Line {
  float scale = 0;
  float minimum = 0;
};

// The nearest numbers to a run's values on a line: their squared error, and the sums for a refit.
struct Fit {
  Fit(const float* values, Grid grid, Line line, int8_t* numbers = nullptr) {
    constexpr float kRounder = 0x1.8p23F;
    const Four least = Four() + static_cast<float>(grid.least);
    const Four most = Four() + static_cast<float>(grid.most);
    float inverse = inverse_or_zero(line.scale);
    std::array<Four, 5> sums = {};
    for (int i = 0; i < grid.size; i += 4) {
      Four x;
      std::memcpy(&x, values + i, sizeof(x));
      Four n = (x + line.minimum) * inverse;
      n = n < least ? least : n;
      n = (n > most ? most : n) + kRounder - kRounder;
      Four miss = n * line.scale - line.minimum - x;
      sums = {sums[0] + miss * miss, sums[1] + n, sums[2] + n * n, sums[3] + x, sums[4] + n * x};
      for (int lane = 0; numbers != nullptr && lane < 4; ++lane)
        numbers[i + lane] = static_cast<int8_t>(n[lane]);
    }
    auto total = [&](int i) { return sums[i][0] + sums[i][1] + (sums[i][2] + sums[i][3]); };
    error = total(0), n_sum = total(1), n_squares = total(2), x_sum = total(3), products = total(4);
  }

  Line through_zero() const { return {n_squares > 0 ? products / n_squares : 0, 0}; }
  // A minimum cannot be negative.
  Line free(int size) const {
    float spread = static_cast<float>(size) * n_squares - n_sum * n_sum;
    if (spread <= 0) return {0, std::max(-x_sum / static_cast<float>(size), 0.0F)};
    Line line = {(static_cast<float>(size) * products - n_sum * x_sum) / spread,
                 (n_sum * products - n_squares * x_sum) / spread};
    return line.minimum >= 0 ? line : through_zero();
  }

  float error;
  float n_sum;
  float n_squares;
  float x_sum;
  float products;
};

// The best of the lines that it is shown.
struct Search {
  void consider(Line candidate) {
    float own = Fit(values, grid, candidate).error;
    if (own < error || error == kNoFit) error = own, line = candidate;
  }

  const float* values;
  Grid grid;
  Line line = {};
  float error = kNoFit;
};

float farthest(const float* values, int count) {
  return *std::max_element(values, values + count,
                           [](float a, float b) { return std::abs(a) < std::abs(b); });
}

// It maps the farthest value to numbers around the least, and refits the scale to each result.
template <class Round>
Line best_through_zero(const float* values, Grid grid, const Round& round) {
  float peak = farthest(values, grid.size);
  auto least = static_cast<float>(grid.least);
  float spacing = std::max(0.2F, -least / 100);
  Search search{values, grid};
  search.consider({round(peak / least)});
  for (int step = -6; step <= 6; ++step) {
    Line first = {peak / (least + spacing * static_cast<float>(step))};
    search.consider({round(Fit(values, grid, first).through_zero().scale)});
  }
  return search.line;
}

Line best_free_line(const float* values, Grid grid) {
  auto [lowest, highest] = std::minmax_element(values, values + grid.size);
  float low = std::min(*lowest, 0.0F);
  Search search{values, grid};
  search.consider({(*highest - low) / static_cast<float>(grid.most), -low});
  for (int step = -4; step <= 4; ++step) {
    float slack = 0.25F * static_cast<float>(step);
    float scale = (*highest - low) / (static_cast<float>(grid.most) + slack);
    // The slack lies at the top, or at the bottom.
    for (float minimum : {-low, -low - slack * scale})
      search.consider(Fit(values, grid, {scale, minimum}).free(grid.size));
  }
  return search.line;
}

// Gives each run the whole multiples of the units, near to its own line's, that suit it best.
void fit_runs(const float* values, Grid grid, std::span<const Line> lines, int least, int most,
              SuperBlock& block) {
  auto nearest = [&](float value, float unit) {
    return static_cast<int>(
        std::clamp<float>(std::nearbyint(value * inverse_or_zero(unit)), least, most));
  };
  auto line_at = [&](int scale, int minimum) {
    return Line{block.unit * static_cast<float>(scale),
                block.minimum_unit * static_cast<float>(minimum)};
  };
  int reach = block.minimum_unit != 0 ? 1 : 0;
  for (size_t run = 0; run < lines.size(); ++run, values += grid.size) {
    int scale = nearest(lines[run].scale, block.unit);
    int minimum = nearest(lines[run].minimum, block.minimum_unit);
    float error = kNoFit;
    for (int a = std::max(scale - 1, least); a <= std::min(scale + 1, most); ++a) {
      for (int b = std::max(minimum - reach, 0); b <= std::min(minimum + reach, most); ++b) {
        float own = Fit(values, grid, line_at(a, b)).error;
        if (own >= error) continue;
        error = own;
        block.scales[run] = static_cast<int8_t>(a);
        block.minimums[run] = static_cast<int8_t>(b);
      }
    }
    Fit last(values, grid, line_at(block.scales[run], block.minimums[run]),
             &block.numbers[run * grid.size]);
  }
}

}  // namespace

PlainBlock search_plain(const float* values, Grid grid) {
  PlainBlock block = {as_half(farthest(values, grid.size) / static_cast<float>(grid.least)), {}};
  if (std::isinf(block.scale)) return block;
  block.scale = best_through_zero(values, grid, [](float scale) {
                  return as_half(std::clamp(scale, -65504.0F, 65504.0F));
                }).scale;
  Fit last(values, grid, {block.scale}, block.numbers.data());
  return block;
}

SuperBlock search_signed_scales(const float* values, Grid grid) {
  std::array<Line, 16> lines;
  float peak = 0;
  for (size_t run = 0; run < lines.size(); ++run) {
    lines[run] = best_through_zero(values + run * grid.size, grid, std::identity());
    if (std::abs(lines[run].scale) > std::abs(peak)) peak = lines[run].scale;
  }
  SuperBlock block = {as_half(peak / -128)};
  if (std::isfinite(block.unit)) fit_runs(values, grid, lines, -128, 127, block);
  return block;
}

SuperBlock search_with_minimums(const float* values, Grid grid) {
  std::array<Line, 8> lines;
  for (size_t run = 0; run < lines.size(); ++run)
    lines[run] = best_free_line(values + run * grid.size, grid);
  SuperBlock block = {as_half(std::ranges::max(lines, {}, &Line::scale).scale / 63),
                      as_half(std::ranges::max(lines, {}, &Line::minimum).minimum / 63)};
  if (std::isfinite(block.unit + block.minimum_unit)) fit_runs(values, grid, lines, 0, 63, block);
  return block;
}

}  // namespace tenon::io
