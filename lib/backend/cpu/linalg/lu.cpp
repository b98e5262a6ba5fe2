// Gaussian elimination with partial pivoting, by halves of the columns, as in Toledo's method.
#include <algorithm>
#include <numeric>

#include "backend/cpu/linalg/blocks.h"

namespace tenon::cpu::linalg {
namespace {

template <class T>
struct Elimination {
  // Of `count` columns from `first`, whose elements already have the updates of earlier ones.
  [[gnu::noinline]] void eliminate(int64_t first, int64_t count) {
    if (count <= kLeaf) return eliminate_panel(first, count);
    int64_t half = first_half(count);
    eliminate(first, half);
    update(first, half, count - half);
    eliminate(first + half, count - half);
  }

  // Applies `count` eliminated columns to the next `width`.
  void update(int64_t first, int64_t count, int64_t width) const {
    int64_t next = first + count;
    Block<T> right = a.part(first, next, count, width);
    substitute<T>(team, {{a.part(first, first, count, count)}, false, /*has_unit_diagonal=*/true},
                  right);
    multiply<T>(team, a.part(next, next, a.rows - next, width), Update::kSubtract,
                {a.part(next, first, a.rows - next, count)}, {right});
  }

  // A few columns are transposed, so that the lanes run down them.
  void eliminate_panel(int64_t first, int64_t count) {
    const RowKernels<T>& kernels = team.kernels<T>();
    Block<T> columns = a.part(first, first, a.rows - first, count);
    Block<T> panel = transposed.part(0, 0, count, columns.rows);
    kernels.transpose(panel, columns, 1, false);
    int64_t chosen[kLeaf];
    for (int64_t j = 0; j < count; ++j) {
      int64_t best = chosen[j] = j + kernels.find_largest(panel[j] + j, panel.columns - j);
      if (best != j) {
        for (int64_t i = 0; i < count; ++i) std::swap(panel[i][j], panel[i][best]);
        std::swap(rows[first + j], rows[first + best]);
        parity = -parity;
      }
      if (panel[j][j] == T(0)) {
        if (info == 0) info = static_cast<int32_t>(first + j + 1);
        continue;
      }
      Block<T> rest = panel.from(j + 1, j + 1);
      kernels.divide(panel[j] + j + 1, rest.columns, panel[j][j]);
      kernels.subtract_outer(rest, {{panel[j + 1] + j, panel.stride}, panel[j] + j + 1});
    }
    team.share_range(a.columns, 4 * count * int64_t{sizeof(T)}, kLine<T>,
                     [&](int64_t column, int64_t width, const Team&) {
                       for (int64_t j = 0; j < count; ++j) {
                         if (chosen[j] != j)
                           kernels.swap(a[first + j] + column, a[first + chosen[j]] + column,
                                        width);
                       }
                     });
    kernels.transpose(columns, panel, 1, false);
  }

  const Team& team;
  Block<T> a;
  Block<T> transposed;
  int64_t* rows;
  int32_t parity = 1;
  int32_t info = 0;
};

}  // namespace

template <class T>
void lu(const Problem& problem, Scratch& scratch, const Team* team) {
  const int64_t m = problem.rows;
  const int64_t n = problem.columns;
  const int64_t steps = std::min(m, n);
  Block<T> work = scratch.matrix<T>(m, n);
  Block<T> transposed = scratch.matrix<T>(std::min(steps, kLeaf), m);
  if (scratch.is_counting()) return;

  Elimination<T> elimination{*team, work, transposed, problem.operand<int64_t>(2)};
  std::iota(elimination.rows, elimination.rows + m, 0);
  copy(*team, work, problem.matrix<T>(0, m, n));
  elimination.eliminate(0, steps);
  if (n > steps) elimination.update(0, steps, n - steps);
  copy(*team, problem.matrix<T>(1, m, n), work);
  *problem.operand<int32_t>(3) = elimination.parity;
  *problem.operand<int32_t>(4) = elimination.info;
}

}  // namespace tenon::cpu::linalg
