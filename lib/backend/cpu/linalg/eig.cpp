// The general eigenproblem: balancing, Hessenberg's form, Francis's double shifts, and back
// substitution. A real matrix stays real until its 2 x 2 blocks are split, so that its real
// eigenvalues are exactly real, and the others exact pairs.
#include <algorithm>
#include <cmath>

#include "backend/cpu/linalg/reflectors.h"

namespace tenon::cpu::linalg {
namespace {

using Complex = std::complex<double>;

template <class T>
double magnitude(T x) {
  return std::abs(std::real(x)) + std::abs(std::imag(x));
}

// The eigenvalues of the 2 x 2 from h[i][i]. The second is the nearer to its last element.
struct TwoValues {
  template <class T>
  TwoValues(const Block<T>& h, int64_t i) {
    Complex last = h[i + 1][i + 1];
    Complex half = (Complex(h[i][i]) - last) / 2.0;
    Complex across = h[i][i + 1] * h[i + 1][i];
    Complex root = std::sqrt(half * half + across);
    double along = std::real(std::conj(half) * root);
    gap = along < 0 || (along == 0 && root.imag() < 0) ? half - root : half + root;
    first = last + gap;
    second = gap == 0.0 ? last : last - across / gap;
  }

  Complex gap;  // From the last element to the first value, with no cancellation.
  Complex first;
  Complex second;
};

// A square matrix h that unitary similarities make triangular. If vectors are wanted, the adjoint
// of their product lies to its right, where what is done to h's rows reaches it too.
template <class T>
struct Schur {
  // Applies the reflector that clears all but the first of x's `count` elements, at `first`. Those
  // rows are zero left of `column`, and those columns from `end` down.
  [[gnu::noinline]] double transform(T* x, int64_t count, int64_t first, int64_t column,
                                     int64_t end) const {
    auto [factor, beta] = make_reflector(kernels, x, count, 0);
    if (factor == T(0)) return beta;
    Block<T> rows = h.from(first, column).row_range(0, count);
    std::fill_n(sum, rows.columns, T(0));
    kernels.subtract_rows(sum, rows, {x, 1, true}, -conjugate(factor));
    kernels.subtract_outer(rows, {{x}, sum});
    if (count != 3) {
      std::transform(x, x + count, x, conjugate<T>);
      reflect(kernels, h.part(0, first, end, count), x, factor);
      return beta;
    }
    const T second = x[1];
    const T third = x[2];
    for (int64_t row = 0; row < end; ++row) {
      T* y = h[row] + first;
      T dot = factor * (y[0] + y[1] * second + y[2] * third);
      y[0] -= dot;
      y[1] -= dot * conjugate(second);
      y[2] -= dot * conjugate(third);
    }
    return beta;
  }

  // Clears the `count` - 1 elements below h[column + 1][column].
  void clear_below(int64_t column, int64_t count, int64_t end) const {
    for (int64_t i = 0; i < count; ++i) lead[i] = std::exchange(h[column + 1 + i][column], 0);
    h[column + 1][column] = transform(lead, count, column + 1, column + 1, end);
  }

  void sweep(int64_t first, int64_t last, bool is_exceptional) const {
    TwoValues shifts(h, last - 1);
    if (is_exceptional) {
      double size = magnitude(h[last][last - 1]) + magnitude(h[last - 1][last - 2]);
      shifts.second = Complex(h[last][last]) + size * Complex(0.75, 0.66);
    }
    Complex one = Complex(h[first][first]) - shifts.second;
    Complex other =
        Complex(h[first][first]) - (kIsComplex<T> ? shifts.second : std::conj(shifts.second));
    Complex below = h[first + 1][first];
    Complex column[] = {one * other + Complex(h[first][first + 1]) * below,
                        below * (one + other + Complex(h[first + 1][first + 1] - h[first][first])),
                        below * Complex(h[first + 2][first + 1])};
    for (int i = 0; i < 3; ++i) {
      if constexpr (kIsComplex<T>) {
        lead[i] = column[i];
      } else {
        lead[i] = column[i].real();
      }
    }
    transform(lead, 3, first, first, std::min(first + 3, last) + 1);
    for (int64_t k = first; k < last - 1; ++k) {
      clear_below(k, std::min<int64_t>(3, last - k), std::min(k + 4, last) + 1);
    }
  }

  // Leaves blocks of at most 2 x 2 on the diagonal. Returns whether it converged.
  bool iterate() const {
    constexpr int64_t kPatience = 10;
    const int64_t n = h.rows;
    for (int64_t column = 0; column < n - 2; ++column) clear_below(column, n - column - 1, n);
    for (int64_t last = n - 1, tries = 0; last > 0;) {
      double floor = kEpsilon<T> * (tries < 3 * kPatience ? kEpsilon<T> : 1);
      int64_t first = last;
      for (; first > 0; --first) {
        double neighbours = magnitude(h[first - 1][first - 1]) + magnitude(h[first][first]);
        if (magnitude(h[first][first - 1]) > kEpsilon<T> * neighbours + floor) continue;
        h[first][first - 1] = 0;
        break;
      }
      if (last - first < 2) {
        last = first - 1;
        tries = 0;
      } else if (++tries > 30 * std::max(n, kPatience)) {
        return false;
      } else {
        sweep(first, last, tries % kPatience == 0);
      }
    }
    return true;
  }

  const RowKernels<T>& kernels;
  Block<T> h;
  T* lead;  // These two are scratch for a column and for a row.
  T* sum;
};

// Scales row i by 1 / scales[i] and column i by scales[i], until their sizes are alike.
template <class T>
void balance(const Block<T>& a, double* scales) {
  constexpr int kMostPasses = 64;
  bool has_changed = true;
  for (int pass = 0; has_changed && pass < kMostPasses; ++pass) {
    has_changed = false;
    for (int64_t i = 0; i < a.rows; ++i) {
      double row = 0;
      double column = 0;
      for (int64_t j = 0; j < a.rows; ++j) row += magnitude(a[i][j]), column += magnitude(a[j][i]);
      if (row == 0 || column == 0) continue;
      double scale = std::ldexp(1.0, (std::ilogb(row) - std::ilogb(column)) / 2);
      bool is_moderate = scales[i] * scale > 1e-100 && scales[i] * scale < 1e100;
      if (!is_moderate || column * scale + row / scale >= 0.95 * (column + row)) continue;
      for (int64_t j = 0; j < a.rows; ++j) a[i][j] /= scale, a[j][i] *= scale;
      scales[i] *= scale;
      has_changed = true;
    }
  }
}

// Returns the unit of h's elements, unless one is not finite. Balancing can magnify the errors of
// the vectors, so it is kept only where it shrinks the matrix, and with that the errors of the
// values.
template <class T>
std::optional<double> load_balanced(const Team& team, const Block<T>& h, const Block<T>& a,
                                    double* scales) {
  constexpr double kLeastGain = 16;
  auto load = [&] {
    copy(team, h, a);
    std::fill_n(scales, a.rows, 1.0);
    return normalize(team, h);
  };
  std::optional<double> unit = load();
  if (!unit) return unit;
  balance(h, scales);
  double shrinkage = normalize(team, h).value_or(1);
  return shrinkage * kLeastGain <= 1 ? *unit * shrinkage : load();
}

void split_blocks(const Schur<Complex>& schur, bool is_real) {
  const Block<Complex>& h = schur.h;
  for (int64_t i = 0; i + 1 < h.rows; ++i) {
    if (h[i + 1][i] == 0.0) continue;
    TwoValues values(h, i);
    Complex vector[] = {values.gap, h[i + 1][i]};
    schur.transform(vector, 2, i, i, i + 2);
    h[i][i] = values.first;
    h[i + 1][i] = 0;
    h[i + 1][i + 1] = is_real && values.first.imag() != 0 ? std::conj(values.first) : values.second;
  }
}

// Row k of `y` becomes the conjugate of the triangle's eigenvector k.
void triangle_vectors(const RowKernels<Complex>& kernels, const Block<Complex>& t,
                      const Block<Complex>& y) {
  constexpr double kLargest = 1e100;
  set_identity(y);
  for (int64_t k = 0; k < y.rows; ++k) {
    double least_gap = std::max(kEpsilon<double> * magnitude(t[k][k]), 1 / kLargest);
    for (int64_t i = k; i-- > 0;) {
      Complex dot;
      kernels.dot_rows(&dot, t.part(i, i + 1, 1, k - i), y[k] + i + 1);
      Complex gap = t[k][k] - t[i][i];
      y[k][i] = std::conj(dot / (magnitude(gap) < least_gap ? least_gap : gap));
      if (double size = magnitude(y[k][i]); size > kLargest) kernels.divide(y[k], k + 1, size);
    }
  }
}

// Gives a vector the length 1, and makes its largest element positive.
void standardize(const RowKernels<Complex>& kernels, Complex* x, int64_t count) {
  kernels.divide(x, count, peak_of(one_row(x, count)));
  Complex squares;
  kernels.dot_rows(&squares, one_row(x, count), x);
  Complex* peak = std::max_element(
      x, x + count, [](Complex a, Complex b) { return std::norm(a) < std::norm(b); });
  kernels.divide(x, count, *peak * (std::sqrt(squares.real()) / std::abs(*peak)));
  peak->imag(0);
}

// The adjoint of the eigenvectors, from a triangular Schur form of a balanced matrix.
void find_vectors(const Team& team, const Block<Complex>& schur, const double* scales, bool is_real,
                  const Block<Complex>& spare, const Block<Complex>& rows) {
  const int64_t n = rows.rows;
  triangle_vectors(team.kernels<Complex>(), schur, spare);
  multiply<Complex>(team, rows, Update::kStore, {spare}, {schur.from(0, n)});
  for (int64_t k = 0; k < n; ++k) {
    for (int64_t i = 0; i < n; ++i) rows[k][i] *= scales[i];
    standardize(team.kernels<Complex>(), rows[k], n);
    double imaginary = schur[k][k].imag();
    for (int64_t i = 0; is_real && imaginary <= 0 && i < n; ++i) {
      rows[k][i] = imaginary == 0 ? rows[k][i].real() : std::conj(rows[k - 1][i]);
    }
  }
}

}  // namespace

template <class T>
void eig(const Problem& problem, Scratch& scratch, const Team* team) {
  const int64_t n = problem.rows;
  const int64_t count = problem.has_vectors ? n : 0;
  Block<T> h = scratch.matrix<T>(n, n + count);
  Block<Complex> triangle = scratch.matrix<Complex>(n, n + count);
  Block<Complex> rows = scratch.matrix<Complex>(count, count);
  Block<T> spare = scratch.matrix<T>(2, n + count);
  auto* complex_sum = scratch.vector<Complex>(n + count);
  auto* scales = scratch.vector<double>(n);
  if (scratch.is_counting()) return;

  auto* values = problem.operand<Complex>(1);
  Block<Complex> vectors = problem.matrix<Complex>(2, count, count);
  std::optional<double> unit =
      load_balanced(*team, h.column_range(0, n), problem.matrix<T>(0, n, n), scales);
  set_identity(h.from(0, n));
  if (!unit || !Schur<T>{team->kernels<T>(), h, spare[0], spare[1]}.iterate()) {
    fill(one_row(values, n), not_a_number<Complex>());
    return fill(vectors, not_a_number<Complex>());
  }
  for (int64_t i = 0; i < n; ++i) std::copy_n(h[i], h.columns, triangle[i]);
  split_blocks({team->kernels<Complex>(), triangle, nullptr, complex_sum}, !kIsComplex<T>);
  for (int64_t i = 0; i < n; ++i) values[i] = triangle[i][i] * *unit;
  if (count == 0) return;
  find_vectors(*team, triangle, scales, !kIsComplex<T>, vectors, rows);
  copy_transposed(*team, vectors, rows, true);
}

}  // namespace tenon::cpu::linalg
