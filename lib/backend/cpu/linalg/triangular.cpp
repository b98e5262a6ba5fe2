// Triangular solves. Halving the triangle leaves nearly all the work to products.
#include <algorithm>

#include "backend/cpu/linalg/blocks.h"

namespace tenon::cpu::linalg {
namespace {

// With so few right-hand sides, the lanes run along the triangle's rows instead.
constexpr int64_t kMostVectorSides = 4;

template <class T>
void substitute_by_rows(const RowKernels<T>& kernels, const Triangle<T>& triangle,
                        const Block<T>& b) {
  for (int64_t done = 0; done < b.rows; ++done) {
    int64_t i = triangle.is_forward() ? done : b.rows - 1 - done;
    int64_t first = triangle.is_forward() ? 0 : i + 1;
    T factor = triangle.has_unit_diagonal ? T(1) : T(1) / triangle.a.row(i, i)[0];
    kernels.subtract_rows(b[i], b.row_range(first, done), triangle.a.row(i, first), factor);
  }
}

// `y` is the conjugate of the right-hand side, and then of the solution. That suits the kernels for
// both a triangle and its adjoint.
template <class T>
void substitute_vector(const RowKernels<T>& kernels, const Triangle<T>& triangle, T* y) {
  const Block<T>& a = triangle.a.block;
  const bool is_forward = triangle.is_forward();
  for (int64_t done = 0; done < a.rows; done += kLeaf) {
    int64_t size = std::min(kLeaf, a.rows - done);
    int64_t first = is_forward ? done : a.rows - done - size;
    if (!triangle.a.is_adjoint) {
      T dots[kLeaf];
      int64_t known = is_forward ? 0 : first + size;
      kernels.dot_rows(dots, a.part(first, known, size, done), y + known);
      for (int64_t i = 0; i < size; ++i) y[first + i] -= conjugate(dots[i]);
    }
    for (int64_t step = 0; step < size; ++step) {
      int64_t i = first + (is_forward ? step : size - 1 - step);
      Weights<T> row = triangle.a.row(i, 0);
      T rest = y[i];
      for (int64_t j = 0; j < step; ++j) {
        int64_t known = first + (is_forward ? j : size - 1 - j);
        rest -= conjugate(row[known]) * y[known];
      }
      y[i] = triangle.has_unit_diagonal ? rest : rest / conjugate(row[i]);
    }
    if (triangle.a.is_adjoint) {
      int64_t next = is_forward ? first + size : 0;
      kernels.subtract_rows(y + next, a.part(first, next, size, a.rows - done - size), {y + first},
                            1);
    }
  }
}

}  // namespace

template <class T>
[[gnu::noinline]] void substitute(const Team& team, const Triangle<T>& triangle,
                                  const Block<T>& b) {
  // A thread takes a strip of columns through the whole of a triangle that fits its cache.
  constexpr int64_t kLargestCached = 256;
  constexpr int64_t kStrip = 8 * kLine<T>;
  const int64_t n = b.rows;
  if (n <= kLargestCached && b.columns > kStrip) {
    int64_t column_work = n * n * kParts<T> * kParts<T>;
    return team.share_range(
        b.columns, column_work, kStrip, [&](int64_t first, int64_t count, const Team& alone) {
          for (int64_t column = first; column < first + count; column += kStrip) {
            substitute(alone, triangle,
                       b.column_range(column, std::min(kStrip, first + count - column)));
          }
        });
  }
  if (n <= kLeaf) return substitute_by_rows(team.kernels<T>(), triangle, b);

  int64_t half = first_half(n);
  int64_t early = triangle.is_forward() ? 0 : half;
  int64_t late = half - early;
  int64_t early_size = triangle.is_forward() ? half : n - half;
  Block<T> known = b.row_range(early, early_size);
  Block<T> rest = b.row_range(late, n - early_size);
  substitute(team, triangle.part(early, known.rows), known);
  multiply(team, rest, Update::kSubtract, triangle.a.part(late, early, rest.rows, known.rows),
           {known});
  substitute(team, triangle.part(late, rest.rows), rest);
}

template <class T>
void triangular_solve(const Problem& problem, Scratch& scratch, const Team* team) {
  const int64_t n = problem.rows;
  Block<T> vectors = scratch.matrix<T>(problem.sides <= kMostVectorSides ? problem.sides : 0, n);
  if (scratch.is_counting()) return;

  Triangle<T> triangle = {{problem.matrix<T>(0, n, n), problem.is_adjoint},
                          problem.is_upper,
                          problem.has_unit_diagonal};
  Block<T> b = problem.matrix<T>(1, n, problem.sides);
  Block<T> x = problem.matrix<T>(2, n, problem.sides);
  if (vectors.rows == 0) {
    copy(*team, x, b);
    return substitute(*team, triangle, x);
  }
  const RowKernels<T>& kernels = team->kernels<T>();
  kernels.transpose(vectors, b, 1, true);
  team->share_range(vectors.rows, n * n, 1, [&](int64_t first, int64_t count, const Team&) {
    for (int64_t i = first; i < first + count; ++i)
      substitute_vector(kernels, triangle, vectors[i]);
  });
  kernels.transpose(x, vectors, 1, true);
}

}  // namespace tenon::cpu::linalg
