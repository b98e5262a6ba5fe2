#include "backend/cpu/linalg/blocks.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tenon::cpu::linalg {

template <class T>
void copy(const Team& team, const Block<T>& to, const Block<T>& from) {
  int64_t row_bytes = from.columns * int64_t{sizeof(T)};
  team.share_range(from.rows, row_bytes, 1, [&](int64_t first, int64_t count, const Team&) {
    for (int64_t row = first; row < first + count; ++row) {
      std::copy_n(from[row], from.columns, to[row]);
    }
  });
}

template <class T>
void copy_transposed(const Team& team, const Block<T>& to, const Block<T>& from, bool conjugates) {
  constexpr int64_t kTile = 4 * kLine<T>;
  auto transpose = team.kernels<T>().transpose;
  int64_t row_bytes = from.rows * int64_t{sizeof(T)};
  team.share_range(from.columns, row_bytes, kTile, [&](int64_t first, int64_t count, const Team&) {
    for (int64_t column = first; column < first + count; column += kTile) {
      int64_t width = std::min(kTile, first + count - column);
      for (int64_t row = 0; row < from.rows; row += kTile) {
        transpose(to.from(column, row),
                  from.part(row, column, std::min(kTile, from.rows - row), width), 1, conjugates);
      }
    }
  });
}

template <class T>
void copy_rows(const Block<T>& to, const Block<T>& from, const int64_t* order, bool conjugates) {
  for (int64_t row = 0; row < to.rows; ++row) {
    std::copy_n(from[order[row]], to.columns, to[row]);
    if (kIsComplex<T> && conjugates) {
      std::transform(to[row], to[row] + to.columns, to[row], conjugate<T>);
    }
  }
}

template <class T>
[[gnu::noinline]] void fill(const Block<T>& to, T value) {
  for (int64_t row = 0; row < to.rows; ++row) std::fill_n(to[row], to.columns, value);
}

template <class T>
void set_identity(const Block<T>& to) {
  fill(to, T(0));
  for (int64_t i = 0; i < std::min(to.rows, to.columns); ++i) to[i][i] = 1;
}

// The bits of magnitudes are in the same order as they, and those of NaN come last.
template <class T>
[[gnu::noinline]] Real<T> peak_of(const Block<T>& x) {
  using Bits = std::conditional_t<sizeof(Real<T>) == 4, int32_t, int64_t>;
  Block<Real<T>> parts = as_reals(x);
  Bits peak = 0;
  for (int64_t row = 0; row < parts.rows; ++row) {
    for (int64_t i = 0; i < parts.columns; ++i) {
      peak = std::max(peak, std::bit_cast<Bits>(std::abs(parts[row][i])));
    }
  }
  return std::bit_cast<Real<T>>(peak);
}

template <class T>
std::optional<Real<T>> normalize(const Team& team, const Block<T>& x) {
  using R = Real<T>;
  constexpr int kMostSteps = std::numeric_limits<R>::max_exponent - 2;  // Both factors are normal.
  R peak = peak_of(as_reals(x));
  if (!std::isfinite(peak)) return std::nullopt;
  R unit = std::ldexp(R(1), peak == 0 ? 0 : std::clamp(std::ilogb(peak), -kMostSteps, kMostSteps));
  team.kernels<R>().scale(as_reals(x), as_reals(x), 1 / unit);
  return unit;
}

}  // namespace tenon::cpu::linalg
