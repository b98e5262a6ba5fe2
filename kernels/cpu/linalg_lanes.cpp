// The textbook factorisations of small matrices, with a matrix in each lane and masks for branches.
#include <algorithm>

#include "kernels/cpu/linalg.h"

#define HWY_TARGET_INCLUDE "kernels/cpu/linalg_lanes.cpp"
#include "kernels/cpu/per_level.h"

#include "kernels/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using namespace linalg;

// `info`, which notes `step` in the lanes that fail there for the first time.
template <class V, class Mask>
HWY_INLINE V with_failure(V info, Mask fails, int64_t step) {
  return hn::IfThenElse(hn::And(fails, hn::Eq(info, splat<V>(0))), splat<V>(step + 1), info);
}

template <class V, class Mask>
HWY_INLINE void swap_where(Mask mask, V& a, V& b) {
  V old = a;
  a = hn::IfThenElse(mask, b, old);
  b = hn::IfThenElse(mask, old, b);
}

template <class V>
void cholesky(const Problem& problem) {
  const int64_t n = problem.rows;
  Block<V> a = problem.matrix<V>(0, n, n);
  Block<V> lower = problem.matrix<V>(1, n, n);
  V info = splat<V>(0);
  for (int64_t j = 0; j < n; ++j) {
    for (int64_t i = j; i < n; ++i) {
      V rest = a[i][j];
      for (int64_t k = 0; k < j; ++k) rest = hn::NegMulAdd(a[i][k], a[j][k], rest);
      if (i == j) info = with_failure(info, hn::Not(hn::Gt(rest, splat<V>(0))), j);
      a[i][j] = i == j ? hn::Sqrt(rest) : hn::Div(rest, a[j][j]);
    }
  }
  auto is_good = hn::Eq(info, splat<V>(0));
  for (int64_t i = 0; i < n; ++i) {
    for (int64_t j = 0; j < n; ++j) {
      lower[i][j] =
          hn::IfThenElse(is_good, j <= i ? a[i][j] : splat<V>(0), splat<V>(Limits<V>::quiet_NaN()));
    }
  }
  *problem.operand<V>(2) = info;
}

template <class V>
void store_separately(const Problem& problem, const Block<V>& a, const V* rows) {
  const int64_t steps = std::min(a.rows, a.columns);
  Block<V> lower = problem.matrix<V>(1, a.rows, steps);
  Block<V> upper = problem.matrix<V>(3, steps, a.columns);
  Block<V> permutation = problem.matrix<V>(4, a.rows, a.rows);
  for (int64_t i = 0; i < a.rows; ++i) {
    for (int64_t j = 0; j < steps; ++j) lower[i][j] = j < i ? a[i][j] : splat<V>(j == i ? 1 : 0);
    for (int64_t j = 0; i < steps && j < a.columns; ++j)
      upper[i][j] = j < i ? splat<V>(0) : a[i][j];
    for (int64_t j = 0; j < a.rows; ++j) {
      permutation[i][j] = hn::IfThenElseZero(hn::Eq(rows[j], splat<V>(i)), splat<V>(1));
    }
  }
}

template <class V>
void lu(const Problem& problem) {
  const int64_t m = problem.rows;
  const int64_t n = problem.columns;
  Block<V> a = problem.matrix<V>(0, m, n);
  V* rows = problem.operand<V>(2);
  V parity = splat<V>(1);
  V info = splat<V>(0);
  for (int64_t i = 0; i < m; ++i) rows[i] = splat<V>(i);
  for (int64_t j = 0; j < std::min(m, n); ++j) {
    V peak = hn::Abs(a[j][j]);
    V chosen = splat<V>(j);
    for (int64_t i = j + 1; i < m; ++i) {
      // NaN counts as the largest, so that it spreads and does not pass for a singular matrix.
      auto stays = hn::Or(hn::Le(hn::Abs(a[i][j]), peak), hn::IsNaN(peak));
      chosen = hn::IfThenElse(stays, chosen, splat<V>(i));
      peak = hn::IfThenElse(stays, peak, hn::Abs(a[i][j]));
    }
    for (int64_t i = j + 1; i < m; ++i) {
      auto is_chosen = hn::Eq(chosen, splat<V>(i));
      for (int64_t k = 0; k < n; ++k) swap_where(is_chosen, a[j][k], a[i][k]);
      swap_where(is_chosen, rows[j], rows[i]);
    }
    parity = hn::IfThenElse(hn::Eq(chosen, splat<V>(j)), parity, hn::Neg(parity));
    auto is_zero = hn::Eq(peak, splat<V>(0));
    info = with_failure(info, is_zero, j);
    V pivot = hn::IfThenElse(is_zero, splat<V>(1), a[j][j]);
    for (int64_t i = j + 1; i < m; ++i) {
      V factor = a[i][j] = hn::Div(a[i][j], pivot);
      for (int64_t k = j + 1; k < n; ++k) a[i][k] = hn::NegMulAdd(factor, a[j][k], a[i][k]);
    }
  }
  if (problem.is_separate) return store_separately(problem, a, rows);
  std::copy_n(a.data, m * n, problem.operand<V>(1));
  *problem.operand<V>(3) = parity;
  *problem.operand<V>(4) = info;
}

template <class V>
void triangular_solve(const Problem& problem) {
  const int64_t n = problem.rows;
  const int64_t sides = problem.sides;
  Block<V> b = problem.matrix<V>(1, n, sides);
  Block<V> x = problem.matrix<V>(2, n, sides);
  const bool is_forward = problem.is_upper == problem.is_adjoint;
  const int64_t across = problem.is_adjoint ? n : 1;
  for (int64_t done = 0; done < n; ++done) {
    int64_t i = is_forward ? done : n - 1 - done;
    int64_t first = is_forward ? 0 : i + 1;
    const V* row = problem.operand<V>(0) + i * (problem.is_adjoint ? 1 : n);
    for (int64_t side = 0; side < sides; ++side) {
      V rest = b[i][side];
      for (int64_t k = first; k < first + done; ++k) {
        rest = hn::NegMulAdd(row[k * across], x[k][side], rest);
      }
      x[i][side] = problem.has_unit_diagonal ? rest : hn::Div(rest, row[i * across]);
    }
  }
}

// Turns column j, from the diagonal down, into r's element and the rest of a reflector's vector.
// Returns the reflector's factor.
template <class V>
HWY_INLINE V make_reflector(const Block<V>& a, int64_t j) {
  V tail = splat<V>(0);
  for (int64_t i = j + 1; i < a.rows; ++i) tail = hn::Add(tail, hn::Abs(a[i][j]));
  auto is_done = hn::Eq(tail, splat<V>(0));
  V head = a[j][j];
  V unit = larger(hn::Add(tail, hn::Abs(head)), splat<V>(Limits<V>::min()));
  unit = smaller(unit, splat<V>(1 / Limits<V>::min()));
  V shrink = hn::Div(splat<V>(1), unit);
  V squares = splat<V>(0);
  for (int64_t i = j; i < a.rows; ++i) {
    V x = hn::Mul(a[i][j], shrink);
    squares = hn::MulAdd(x, x, squares);
  }
  V beta = hn::CopySign(hn::Div(hn::Sqrt(squares), shrink), hn::Neg(head));
  V divisor = hn::IfThenElse(is_done, splat<V>(1), hn::Sub(head, beta));
  for (int64_t i = j + 1; i < a.rows; ++i) a[i][j] = hn::Div(a[i][j], divisor);
  a[j][j] = hn::IfThenElse(is_done, head, beta);
  return hn::IfThenZeroElse(is_done, hn::Div(hn::Neg(divisor), beta));
}

// Applies reflector j of `a` to the columns of `x` from `first` on.
template <class V>
void reflect(const Block<V>& x, int64_t first, const Block<V>& a, int64_t j, const V& factor) {
  for (int64_t k = first; k < x.columns; ++k) {
    V sum = x[j][k];
    for (int64_t i = j + 1; i < a.rows; ++i) sum = hn::MulAdd(a[i][j], x[i][k], sum);
    sum = hn::Mul(sum, factor);
    x[j][k] = hn::Sub(x[j][k], sum);
    for (int64_t i = j + 1; i < a.rows; ++i) x[i][k] = hn::NegMulAdd(a[i][j], sum, x[i][k]);
  }
}

template <class V>
void qr(const Problem& problem) {
  const int64_t m = problem.rows;
  const int64_t n = problem.columns;
  const int64_t steps = std::min(m, n);
  Block<V> a = problem.matrix<V>(0, m, n);
  Block<V> q = problem.matrix<V>(1, m, problem.is_complete ? m : steps);
  Block<V> r = problem.matrix<V>(2, q.columns, n);
  V factors[LaneKernels::kLongestSide];
  for (int64_t j = 0; j < steps; ++j) {
    factors[j] = make_reflector(a, j);
    reflect(a, j + 1, a, j, factors[j]);
  }
  for (int64_t i = 0; i < r.rows; ++i) {
    for (int64_t j = 0; j < n; ++j) r[i][j] = j >= i ? a[i][j] : splat<V>(0);
    for (int64_t j = 0; j < m; ++j) q[j][i] = splat<V>(i == j ? 1 : 0);
  }
  for (int64_t j = steps; j-- > 0;) reflect(q, j, a, j, factors[j]);
}

template <class R, class V = Vector<R>>
constexpr LaneKernels kLaneKernels = {kLanes<R>, cholesky<V>, lu<V>, triangular_solve<V>, qr<V>};

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu::linalg {

const LaneKernels& lane_kernels(DType dtype, Simd level) {
  if (dtype == DType::kF32) return TENON_AT_LEVEL(level, kLaneKernels<float>);
  return TENON_AT_LEVEL(level, kLaneKernels<double>);
}

}  // namespace tenon::cpu::linalg
#endif
