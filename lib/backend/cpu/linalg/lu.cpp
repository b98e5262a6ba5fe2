// Gaussian elimination with partial pivoting. The matrix is kept in slabs of columns, each of which
// tends to stay with one thread. Whichever updates the next slab goes on to eliminate it, by
// halves, while the others update the rest.
#include <algorithm>
#include <numeric>

#include "backend/cpu/linalg/blocks.h"

namespace tenon::cpu::linalg {
namespace {

// Applies the elimination of some columns, from their diagonal down, to those rows of other
// columns.
template <class T>
void update_columns(const Team& team, const Block<T>& eliminated, const Block<T>& others) {
  Block<T> top = others.row_range(0, eliminated.columns);
  substitute<T>(team, {.a = {eliminated.row_range(0, top.rows)}, .has_unit_diagonal = true}, top);
  multiply<T>(team, others.from(top.rows, 0), Update::kSubtract, {eliminated.from(top.rows, 0)},
              {top});
}

// NaN comes before 0, so that it spreads and does not pass for a singular matrix.
template <class T>
int64_t find_pivot(const RowKernels<T>& kernels, const T* x, int64_t count) {
  int64_t largest = kernels.find_largest(x, count);
  if (x[largest] != T(0)) return largest;
  const T* other = std::find_if(x, x + count, [](T element) { return element != T(0); });
  return other == x + count ? 0 : other - x;
}

template <class T>
class Elimination {
 public:
  Elimination(const Problem& problem, Scratch& scratch)
      : problem_(problem),
        steps_(std::min(problem.rows, problem.columns)),
        width_(std::clamp<int64_t>(problem.columns, 1, steps_ < 1024 ? 64 : 128)),
        count_(divide_up(problem.columns, width_)),
        slabs_(scratch.matrix<T>(count_ * problem.rows, width_)),
        panel_(scratch.matrix<T>(kLeaf, problem.rows)),
        chosen_(scratch.vector<int64_t>(steps_)) {}

  void solve(const Team& team) {
    Block<T> a = problem_.matrix<T>(0, problem_.rows, problem_.columns);
    for_each_slab(team, 0, [&](int64_t index, const Team& own) {
      copy(own, slab(index), a.column_range(index * width_, slab(index).columns));
      if (index == 0) eliminate(own, index, 0, steps_in(index));
    });
    for (int64_t done = 0; done * width_ < steps_; ++done) {
      int64_t first = done * width_;
      Block<T> eliminated = slab(done).from(first, 0).column_range(0, steps_in(done));
      // Only the last slab of a wide matrix has columns to spare.
      if (eliminated.columns < slab(done).columns) {
        update_columns(team, eliminated, slab(done).from(first, eliminated.columns));
      }
      for_each_slab(team, done + 1, [&](int64_t index, const Team& own) {
        swap_rows(own, slab(index), first, first + eliminated.columns);
        update_columns(own, eliminated, slab(index).from(first, 0));
        if (index == done + 1) eliminate(own, index, 0, steps_in(index));
      });
    }
    store_permutation();
    for_each_slab(team, 0, [&](int64_t index, const Team& own) {
      swap_rows(own, slab(index), (index + 1) * width_, steps_);
      store_slab(own, index);
    });
  }

 private:
  Block<T> slab(int64_t index) const {
    int64_t width = std::min(width_, problem_.columns - index * width_);
    return slabs_.part(index * problem_.rows, 0, problem_.rows, width);
  }
  int64_t steps_in(int64_t index) const {
    return std::clamp<int64_t>(steps_ - index * width_, 0, width_);
  }

  // Threads are dealt runs of pieces, so the even slabs come first. A lone one has all the threads.
  template <class Task>
  void for_each_slab(const Team& team, int64_t first, const Task& task) const {
    int64_t count = count_ - first;
    int64_t first_even = round_up(first, 2);
    int64_t evens = divide_up(std::max<int64_t>(count_ - first_even, 0), 2);
    team.share(count, [&](int64_t piece, const Team& alone) {
      int64_t index = piece < evens ? first_even + 2 * piece : (first | 1) + 2 * (piece - evens);
      task(index, count == 1 ? team : alone);
    });
  }

  void swap_rows(const Team& team, const Block<T>& x, int64_t first, int64_t last) const {
    auto swap = team.kernels<T>().swap;
    for (int64_t row = first; row < last; ++row) {
      if (chosen_[row] != row) swap(x[row], x[chosen_[row]], x.columns);
    }
  }

  // Of `count` columns of a slab, which have the updates of all earlier ones.
  [[gnu::noinline]] void eliminate(const Team& team, int64_t index, int64_t first, int64_t count) {
    int64_t step = index * width_ + first;
    if (count == 0) return;
    Block<T> columns = slab(index).from(step, first).column_range(0, count);
    if (count <= kLeaf) {
      Block<T> panel = panel_.part(0, 0, count, columns.rows);
      team.kernels<T>().transpose(panel, columns, 1, false);
      eliminate_panel(team.kernels<T>(), panel, step);
      swap_rows(team, slab(index), step, step + count);
      return team.kernels<T>().transpose(columns, panel, 1, false);
    }
    int64_t half = first_half(count);
    eliminate(team, index, first, half);
    update_columns(team, columns.column_range(0, half), columns.from(0, half));
    eliminate(team, index, first + half, count - half);
  }

  // A few columns, transposed so that the lanes run down them. Each takes the updates of those
  // before it at once, and so is stored once.
  void eliminate_panel(const RowKernels<T>& kernels, const Block<T>& panel, int64_t step) {
    for (int64_t j = 0; j < panel.rows; ++j) {
      T* column = panel[j];
      T upper[kLeaf];
      for (int64_t i = 0; i < j; ++i) {
        T rest = column[i];
        for (int64_t k = 0; k < i; ++k) rest -= panel[k][i] * upper[k];
        upper[i] = rest;
      }
      // Whole, aligned vectors are faster, so these two also spoil the elements that `upper` holds.
      kernels.subtract_rows(column, panel.row_range(0, j), {upper}, 1);
      int64_t best = j + find_pivot(kernels, column + j, panel.columns - j);
      chosen_[step + j] = step + best;
      for (int64_t i = 0; i < panel.rows; ++i) std::swap(panel[i][j], panel[i][best]);
      upper[j] = column[j];
      if (upper[j] != T(0)) {
        kernels.divide(column, panel.columns, upper[j]);
      } else if (info_ == 0) {
        info_ = static_cast<int32_t>(step + j + 1);
      }
      std::copy_n(upper, j + 1, column);
    }
  }

  void store_permutation() const {
    auto* rows = problem_.operand<int64_t>(2);
    int32_t parity = 1;
    std::iota(rows, rows + problem_.rows, 0);
    for (int64_t row = 0; row < steps_; ++row) {
      std::swap(rows[row], rows[chosen_[row]]);
      if (chosen_[row] != row) parity = -parity;
    }
    if (problem_.is_separate) {
      Block<T> permutation = problem_.matrix<T>(4, problem_.rows, problem_.rows);
      fill(permutation, T(0));
      for (int64_t row = 0; row < problem_.rows; ++row) permutation[rows[row]][row] = 1;
    } else {
      *problem_.operand<int32_t>(3) = parity;
      *problem_.operand<int32_t>(4) = info_;
    }
  }

  void store_slab(const Team& team, int64_t index) const {
    const Block<T> own = slab(index);
    const int64_t first = index * width_;
    if (!problem_.is_separate) {
      return copy(team, problem_.matrix<T>(1, own.rows, problem_.columns).from(0, first), own);
    }
    Block<T> lower = problem_.matrix<T>(1, own.rows, steps_).column_range(first, steps_in(index));
    Block<T> upper = problem_.matrix<T>(3, steps_, problem_.columns).from(0, first);
    for (int64_t row = 0; row < own.rows; ++row) {
      int64_t diagonal = row - first;
      int64_t before = std::clamp<int64_t>(diagonal, 0, lower.columns);
      std::fill_n(std::copy_n(own[row], before, lower[row]), lower.columns - before, T(0));
      if (diagonal == before && before < lower.columns) lower[row][diagonal] = 1;
      if (row >= steps_) continue;
      std::copy_n(own[row] + before, own.columns - before, std::fill_n(upper[row], before, T(0)));
    }
  }

  const Problem& problem_;
  int64_t steps_;
  int64_t width_;  // These two are of the slabs.
  int64_t count_;
  Block<T> slabs_;
  Block<T> panel_;
  int64_t* chosen_;  // For each step, the row that it swapped its own with.
  int32_t info_ = 0;
};

}  // namespace

template <class T>
void lu(const Problem& problem, Scratch& scratch, const Team* team) {
  Elimination<T> elimination(problem, scratch);
  if (!scratch.is_counting()) elimination.solve(*team);
}

}  // namespace tenon::cpu::linalg
