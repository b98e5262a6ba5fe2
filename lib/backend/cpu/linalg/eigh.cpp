// The Hermitian eigenproblem: reflectors make the matrix tridiagonal, and rotations diagonal.
#include <algorithm>

#include "backend/cpu/linalg/diagonalize.h"
#include "backend/cpu/linalg/reflectors.h"

namespace tenon::cpu::linalg {
namespace {

// Works on the transpose of the lower triangle, with whole squares along the diagonal for each
// group of rows. Step j turns row j into a reflector's v, and finds the w for which the matrix
// loses v * adjoint(w) + w * adjoint(v). That waits for the next step's pass.
template <class T>
class Tridiagonalization {
  static constexpr int64_t kGroup = kLine<T>;

 public:
  Tridiagonalization(Scratch& scratch, int64_t n)
      : a(scratch.matrix<T>(n, n)),
        partners_(scratch.matrix<T>(2, n)),
        sums_(scratch.matrix<T>(pieces_for(n), n)) {}

  // Returns the unit of the elements, unless one is not finite.
  std::optional<Real<T>> load(const Team& team, const Block<T>& lower) const {
    copy_transposed(team, a, lower);
    for (int64_t i = 0; i < a.rows; ++i) {
      int64_t start = round_down(i, kGroup);
      std::fill_n(a[i], start, T(0));
      for (int64_t j = start; j < i; ++j) a[i][j] = conjugate(a[j][i]);
      a[i][i] = std::real(a[i][i]);
    }
    return normalize(team, a);
  }

  void reduce(const Team& team, Band<Real<T>>& band, T* factors) const {
    const RowKernels<T>& kernels = team.kernels<T>();
    for (int64_t j = 0; j < a.rows; ++j) {
      int64_t start = round_down(j, kGroup);
      catch_up(kernels, j, j, 1, start);
      band.diagonal[j] = std::real(a[j][j]);
      std::fill(a[j] + start, a[j] + j + 1, T(0));
      if (j + 1 == a.rows) return;
      auto [factor, beta] =
          make_reflector(kernels, a[j] + j + 1, a.rows - j - 1, kEpsilon<T> * kEpsilon<T>);
      band.beside[j] = beta;
      factors[j] = factor;
      find_partner(team, j, factor);
    }
  }

  Block<T> a;

 private:
  static int64_t pieces_for(int64_t n) { return pass_pieces(n * n / 2 * int64_t{sizeof(T)}); }

  // Gives some rows, from column `start` on, the update of the step before j.
  void catch_up(const RowKernels<T>& kernels, int64_t j, int64_t row, int64_t count,
                int64_t start) const {
    if (j == 0) return;
    const T* v = a[j - 1];
    const T* w = partners_[(j - 1) % 2];
    kernels.subtract_two_outers(a.from(row, start).row_range(0, count),
                                {{w + row, 1, true}, v + start}, {{v + row, 1, true}, w + start});
  }

  void find_partner(const Team& team, int64_t j, T factor) const {
    const RowKernels<T>& kernels = team.kernels<T>();
    const int64_t n = a.rows;
    const int64_t start = round_down(j + 1, kGroup);
    const int64_t pieces = pieces_for(n - j);
    T* v = a[j];
    team.share(pieces, [&](int64_t piece, const Team&) {
      T* sum = sums_[piece];  // Minus its rows' share of the matrix times v.
      std::fill(sum + start, sum + n, T(0));
      for (int64_t group = start; group < n; group += kGroup) {
        if ((group / kGroup & (pieces - 1)) != piece) continue;
        int64_t row = std::max(group, j + 1);
        int64_t end = std::min(group + kGroup, n);
        Block<T> rows = a.row_range(row, end - row);
        T dots[kGroup];
        catch_up(kernels, j, row, rows.rows, group);
        kernels.dot_rows(dots, rows.from(0, group), v + group);
        kernels.subtract_rows(sum + end, rows.from(0, end), {v + row}, 1);
        for (int64_t i = 0; i < rows.rows; ++i) sum[row + i] -= conjugate(dots[i]);
      }
    });
    const T one = 1;
    T* w = partners_[j % 2] + start;
    Block<T> own = one_row(v + start, n - start);
    std::fill_n(w, own.columns, T(0));
    kernels.subtract_rows(w, sums_.part(0, start, pieces, own.columns), {&one, 0}, factor);
    T overlap;
    kernels.dot_rows(&overlap, own, w);
    overlap *= factor / Real<T>(2);
    kernels.subtract_rows(w, own, {&overlap}, 1);
  }

  Block<T> partners_;  // The w of this step and of the last.
  Block<T> sums_;
};

}  // namespace

template <class T>
void eigh(const Problem& problem, Scratch& scratch, const Team* team) {
  using R = Real<T>;
  const int64_t n = problem.rows;
  const int64_t count = problem.has_vectors ? n : 0;
  Tridiagonalization<T> reduction(scratch, n);
  Reflectors<T> q(scratch, std::max<int64_t>(n - 1, 0), n, count);
  Band<R> band(scratch, Band<R>::Kind::kTridiagonal, n);
  Block<T> basis = scratch.matrix<T>(count, count);
  if (scratch.is_counting()) return;

  R* values = problem.operand<R>(1);
  Block<T> vectors = problem.matrix<T>(2, count, count);
  std::optional<R> unit = reduction.load(*team, problem.matrix<T>(0, n, n));
  if (unit) {
    reduction.reduce(*team, band, q.factors);
    q.vectors = reduction.a.row_range(0, q.vectors.rows);
    if (problem.has_vectors) q.expand(*team, basis);
  }
  if (!unit || !band.diagonalize(*team, as_reals(basis))) {
    fill(one_row(values, n), not_a_number<R>());
    return fill(vectors, not_a_number<T>());
  }
  for (int64_t i = 0; i < n; ++i) values[i] = static_cast<R>(band.diagonal[band.order[i]] * *unit);
  Block<T> sorted = reduction.a.row_range(0, count);
  copy_rows(sorted, basis, band.order, false);
  copy_transposed(*team, vectors, sorted);
}

}  // namespace tenon::cpu::linalg
