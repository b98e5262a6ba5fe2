#include "backend/cpu/linalg/reflectors.h"

#include <algorithm>
#include <cmath>

namespace tenon::cpu::linalg {
namespace {

// How many reflectors are applied together. More make deeper products, and more work beside them.
constexpr int64_t reflectors_together(int64_t count) {
  return std::min<int64_t>(count, count < 384 ? 32 : count < 1536 ? 64 : 128);
}

}  // namespace

template <class T>
[[gnu::noinline]] Reflector<T> make_reflector(const RowKernels<T>& kernels, T* x, int64_t count,
                                              Real<T> negligible) {
  using R = Real<T>;
  constexpr R kLeastSquare = std::numeric_limits<R>::min() / (kEpsilon<R> * kEpsilon<R>);
  Block<T> tail = one_row(x + 1, count - 1);
  auto tail_squares = [&] {
    T sum;
    kernels.dot_rows(&sum, tail, tail.data);
    return std::real(sum);
  };
  auto head_square = [&] { return std::real(*x) * std::real(*x) + std::imag(*x) * std::imag(*x); };
  R squares = tail_squares();
  int exponent = 0;
  if (!(squares > kLeastSquare + count * negligible * negligible &&
        squares + head_square() < 1 / kLeastSquare)) {
    R peak = peak_of(as_reals(tail));
    if (peak <= negligible && std::abs(std::imag(*x)) <= negligible) {
      fill(tail, T(0));
      return {0, std::real(std::exchange(*x, 1))};
    }
    Block<R> parts = as_reals(one_row(x, count));
    peak = peak_of(parts);
    if (std::isfinite(peak)) exponent = std::ilogb(peak);
    for (int64_t i = 0; i < parts.columns; ++i)
      parts.data[i] = std::ldexp(parts.data[i], -exponent);
    squares = tail_squares();
  }
  R beta = -std::copysign(std::sqrt(squares + head_square()), std::real(*x));
  T lead = std::exchange(*x, 1) - beta;
  kernels.divide(tail.data, tail.columns, lead);
  return {-lead / beta, exponent == 0 ? beta : std::ldexp(beta, exponent)};
}

template <class T>
[[gnu::noinline]] void reflect(const RowKernels<T>& kernels, const Block<T>& rows, const T* v,
                               T factor) {
  T dots[kLeaf];
  for (int64_t row = 0; row < rows.rows; row += kLeaf) {
    Block<T> some = rows.row_range(row, std::min(kLeaf, rows.rows - row));
    kernels.dot_rows(dots, some, v);
    for (int64_t i = 0; i < some.rows; ++i) dots[i] *= factor;
    kernels.subtract_outer(some, {{dots}, v});
  }
}

template <class T>
Reflectors<T>::Reflectors(Scratch& scratch, int64_t count, int64_t length, int64_t rows)
    : vectors{nullptr, count, length, 0},
      factors(scratch.vector<T>(count)),
      block_(std::max<int64_t>(reflectors_together(count), 1)),
      overlaps_(scratch.matrix<T>(block_, block_)),
      mixing_(scratch.matrix<T>(block_, block_)),
      dots_(scratch.matrix<T>(rows, block_)),
      weights_(scratch.matrix<T>(rows, block_)) {}

// With D as the factors, and N as the overlaps of each vector with those applied after it, the
// rows lose rows * adjoint(V) * inverse(I + D * N) * D * V.
template <class T>
[[gnu::noinline]] void Reflectors<T>::apply_some(const Team& team, int64_t first, int64_t count,
                                                 const Block<T>& all_rows, bool is_adjoint) const {
  Block<T> v = vectors.from(first, first).row_range(0, count);
  Block<T> rows = all_rows.from(0, first);
  auto factor = [&](int64_t i) {
    return is_adjoint ? conjugate(factors[first + i]) : factors[first + i];
  };
  if (rows.rows <= kLeaf || count < kLeaf / 2) {
    for (int64_t done = 0; done < count; ++done) {
      int64_t i = is_adjoint ? done : count - 1 - done;
      reflect(team.kernels<T>(), rows, v[i], factor(i));
    }
    return;
  }
  Block<T> overlaps = overlaps_.part(0, 0, count, count);
  Block<T> mixing = mixing_.part(0, 0, count, count);
  multiply<T>(team, overlaps, Update::kStore, {v}, {v, true});
  fill(mixing, T(0));
  for (int64_t i = 0; i < count; ++i) {
    team.kernels<T>().scale(overlaps.row_range(i, 1), overlaps.row_range(i, 1), factor(i));
    mixing[i][i] = factor(i);
  }
  substitute<T>(team, {{overlaps}, is_adjoint, /*has_unit_diagonal=*/true}, mixing);
  Block<T> dots = dots_.part(0, 0, rows.rows, count);
  Block<T> weights = weights_.part(0, 0, rows.rows, count);
  multiply<T>(team, dots, Update::kStore, {rows}, {v, true});
  multiply<T>(team, weights, Update::kStore, {dots}, {mixing});
  multiply<T>(team, rows, Update::kSubtract, {weights}, {v});
}

template <class T>
[[gnu::noinline]] void Reflectors<T>::factorize_rows(const Team& team, int64_t first, int64_t count,
                                                     const Block<T>& triangle) {
  if (count > kLeaf) {
    int64_t half = first_half(count);
    factorize_rows(team, first, half, triangle);
    apply_some(team, first, half, vectors.row_range(first + half, count - half), true);
    return factorize_rows(team, first + half, count - half, triangle);
  }
  const RowKernels<T>& kernels = team.kernels<T>();
  for (int64_t j = first; j < first + count; ++j) {
    T* v = vectors[j];
    auto [factor, beta] = make_reflector(kernels, v + j, vectors.columns - j, 0);
    factors[j] = factor;
    std::fill_n(triangle[j], triangle.columns, T(0));
    kernels.swap(v, triangle[j], j);
    triangle[j][j] = beta;
    reflect(kernels, vectors.from(j + 1, first).row_range(0, first + count - j - 1), v + first,
            conjugate(factor));
  }
}

template <class T>
void Reflectors<T>::factorize(const Team& team, const Block<T>& a, const Block<T>& triangle) {
  vectors = a.row_range(0, vectors.rows);
  for (int64_t first = 0; first < vectors.rows; first += block_) {
    int64_t count = std::min(block_, vectors.rows - first);
    factorize_rows(team, first, count, triangle);
    apply_some(team, first, count, a.from(first + count, 0), true);
  }
}

template <class T>
void Reflectors<T>::apply(const Team& team, const Block<T>& rows) const {
  for (int64_t first = round_up(vectors.rows, block_); (first -= block_) >= 0;) {
    apply_some(team, first, std::min(block_, vectors.rows - first), rows, false);
  }
}

// A reflector leaves the identity's earlier rows alone.
template <class T>
void Reflectors<T>::expand(const Team& team, const Block<T>& rows) const {
  set_identity(rows);
  for (int64_t first = round_up(vectors.rows, block_); (first -= block_) >= 0;) {
    apply_some(team, first, std::min(block_, vectors.rows - first), rows.from(first, 0), false);
  }
}

}  // namespace tenon::cpu::linalg
