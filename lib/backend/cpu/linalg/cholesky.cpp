// Cholesky's factorisation, by halves. It makes the upper factor, whose rows are what the lanes run
// along, and gives its adjoint.
#include <algorithm>
#include <cmath>

#include "backend/cpu/linalg/blocks.h"

namespace tenon::cpu::linalg {
namespace {

// Both return the info, and leave garbage below the diagonal.
template <class T>
int64_t cholesky_by_rows(const RowKernels<T>& kernels, const Block<T>& u) {
  for (int64_t j = 0; j < u.rows; ++j) {
    int64_t start = round_down(j, kLine<T>);
    Block<T> above = u.part(0, start, j, u.columns - start);
    kernels.subtract_rows(u[j] + start, above, {u[0] + j, u.stride, true}, 1);
    Real<T> pivot = std::real(u[j][j]);
    if (!(pivot > 0)) return j + 1;
    Real<T> root = std::sqrt(pivot);
    kernels.divide(u[j] + start, above.columns, root);
    u[j][j] = root;
  }
  return 0;
}

template <class T>
int64_t cholesky_by_halves(const Team& team, const Block<T>& u) {
  if (u.rows <= 4 * kLeaf) return cholesky_by_rows(team.kernels<T>(), u);
  int64_t half = first_half(u.rows);
  Block<T> corner = u.part(0, 0, half, half);
  Block<T> right = u.part(0, half, half, u.columns - half);
  if (int64_t info = cholesky_by_halves(team, corner)) return info;
  substitute<T>(team, {{corner, true}, /*is_upper=*/true}, right);
  multiply<T>(team, u.from(half, half), Update::kSubtractUpper, {right, true}, {right});
  int64_t info = cholesky_by_halves(team, u.from(half, half));
  return info == 0 ? 0 : half + info;
}

}  // namespace

template <class T>
void cholesky(const Problem& problem, Scratch& scratch, const Team* team) {
  constexpr int64_t kBand = kWidestPanel;
  const int64_t n = problem.rows;
  Block<T> u = scratch.matrix<T>(n, n);
  if (scratch.is_counting()) return;

  Block<T> a = problem.matrix<T>(0, n, n);
  Block<T> lower = problem.matrix<T>(1, n, n);
  team->share(divide_up(n, kBand), [&](int64_t band, const Team& alone) {
    int64_t row = band * kBand;
    int64_t first = std::max<int64_t>(row - kWidestPanel, 0);  // No product meets stale memory.
    copy_transposed(alone, u.from(row, first),
                    a.part(first, row, n - first, std::min(kBand, n - row)), true);
  });
  int64_t info = cholesky_by_halves(*team, u);
  *problem.operand<int32_t>(2) = static_cast<int32_t>(info);
  if (info != 0) return fill(lower, not_a_number<T>());
  team->share(divide_up(n, kBand), [&](int64_t band, const Team& alone) {
    int64_t row = band * kBand;
    int64_t end = std::min(row + kBand, n);
    copy_transposed(alone, lower.from(row, 0), u.part(0, row, end, end - row), true);
    for (; row < end; ++row) std::fill(lower[row] + row + 1, lower[row] + n, T(0));
  });
}

}  // namespace tenon::cpu::linalg
