// The QR factorisation, by reflectors.
#include <algorithm>

#include "backend/cpu/linalg/reflectors.h"

namespace tenon::cpu::linalg {

template <class T>
void qr(const Problem& problem, Scratch& scratch, const Team* team) {
  const int64_t m = problem.rows;
  const int64_t n = problem.columns;
  const int64_t steps = std::min(m, n);
  const int64_t count = problem.is_complete ? m : steps;
  Block<T> columns = scratch.matrix<T>(n, m);
  Block<T> basis = scratch.matrix<T>(count, m);
  Reflectors<T> q(scratch, steps, m, std::max(n, count));
  if (scratch.is_counting()) return;

  Block<T> r = problem.matrix<T>(2, count, n);
  Block<T> triangle = basis.part(0, 0, steps, steps);
  copy_transposed(*team, columns, problem.matrix<T>(0, m, n));
  q.factorize(*team, columns, triangle);
  copy_transposed(*team, r, triangle);
  copy_transposed(*team, r.from(0, steps), columns.from(steps, 0));
  fill(r.from(steps, 0), T(0));
  q.expand(*team, basis);
  copy_transposed(*team, problem.matrix<T>(1, m, count), basis);
}

}  // namespace tenon::cpu::linalg
