#include "backend/cpu/linalg/diagonalize.h"

#include <cmath>
#include <numeric>

namespace tenon::cpu::linalg {
namespace {

// A value usually takes two sweeps. After each so many, the bound on what is negligible rises.
constexpr int64_t kPatience = 8;
constexpr int64_t kMostTries = 32 * kPatience;

// The rotation that turns (x, y) into (length, 0).
struct Givens {
  [[gnu::always_inline]] Givens(double x, double y) : length(std::sqrt(x * x + y * y)) {
    if (length < 1e-140) [[unlikely]] {
      length = std::hypot(x, y);
      if (length < 1e-290) return;
    }
    cosine = x / length;
    sine = y / length;
  }

  template <class R>
  operator Rotation<R>() const {
    return {static_cast<R>(cosine), static_cast<R>(sine)};
  }

  double length;
  double cosine = 1;
  double sine = 0;
};

double length_of(double x, double y) { return std::sqrt(x * x + y * y); }

}  // namespace

template <class R>
Band<R>::Band(Scratch& scratch, Kind kind, int64_t size)
    : diagonal(scratch.vector<double>(size)),
      beside(scratch.vector<double>(size)),
      order(scratch.vector<int64_t>(size)),
      kind_(kind),
      size_(size),
      last_(size - 1) {
  for (Sweeps& sweeps : sweeps_) {
    sweeps.sides[0] = scratch.matrix<Rotation<R>>(kSweeps, size);
    sweeps.sides[1] = scratch.matrix<Rotation<R>>(kind == Kind::kBidiagonal ? kSweeps : 0, size);
  }
}

// Moves `last_` past the values that have converged, and returns where its unbroken band starts.
// An element is held to its neighbours at first, which keeps the small values of a graded matrix.
template <class R>
int64_t Band<R>::deflate() {
  constexpr double kTolerance = kEpsilon<R>;
  for (; last_ > 0; --last_, tries_ = 0) {
    int64_t stalls = tries_ / kPatience;
    floor_ = kTolerance * norm_ * (stalls == 0 ? kTolerance : static_cast<double>(stalls));
    int64_t first = last_;
    for (; first > 0; --first) {
      double x = beside[first - 1];
      double neighbours = std::abs(diagonal[first - 1] * diagonal[first]);
      if (x * x > kTolerance * kTolerance * neighbours + floor_ * floor_) continue;
      beside[first - 1] = 0;
      break;
    }
    if (first < last_) return first;
  }
  return 0;
}

template <class R>
void Band<R>::sweep_tridiagonal(int64_t first, Rotation<R>* rotations) {
  double* d = diagonal;
  double* e = beside;
  const int64_t last = last_;
  // Wilkinson's shift: the eigenvalue of the last 2 x 2 that is nearer to its last element.
  double half = (d[last - 1] - d[last]) / 2;
  double corner = e[last - 1];
  double shift = d[last] - corner * corner / (half + std::copysign(length_of(half, corner), half));
  double lead = d[first] - shift;
  double cosine = 1;
  double sine = 1;
  double moved = 0;  // From this element of the diagonal to the one before.
  for (int64_t i = first; i < last; ++i) {
    double coupling = cosine * e[i];
    Givens turn(lead, sine * e[i]);
    if (i > first) e[i - 1] = turn.length;
    rotations[i] = turn;
    cosine = turn.cosine;
    sine = turn.sine;
    double own = d[i] - moved;
    double mixed = (d[i + 1] - own) * sine + 2 * coupling * cosine;
    moved = sine * mixed;
    d[i] = own + moved;
    lead = cosine * mixed - coupling;
  }
  d[last] -= moved;
  e[last - 1] = lead;
}

// Golub and Kahan's, shifted by the smaller singular value of the last 2 x 2.
template <class R>
void Band<R>::sweep_bidiagonal(int64_t first, Rotation<R>* left, Rotation<R>* right) {
  double* d = diagonal;
  double* e = beside;
  const int64_t last = last_;
  double a = std::abs(d[last - 1]);
  double b = std::abs(d[last]);
  double shift = 2 * a * b / (length_of(a + b, e[last - 1]) + length_of(a - b, e[last - 1]));
  double lead = (std::abs(d[first]) - shift) * (std::copysign(1.0, d[first]) + shift / d[first]);
  double bulge = e[first];
  double own = d[first];
  double next = e[first];
  for (int64_t i = first; i < last; ++i) {
    Givens columns(lead, bulge);
    if (i > first) e[i - 1] = columns.length;
    double above = columns.cosine * next - columns.sine * own;
    double below = columns.cosine * d[i + 1];
    Givens rows(columns.cosine * own + columns.sine * next, columns.sine * d[i + 1]);
    d[i] = rows.length;
    lead = rows.cosine * above + rows.sine * below;
    own = rows.cosine * below - rows.sine * above;
    bulge = rows.sine * e[i + 1];
    next = rows.cosine * e[i + 1];
    right[i] = columns;
    left[i] = rows;
  }
  d[last] = own;
  e[last - 1] = lead;
}

// Demmel and Kahan's, which takes a 0 on the diagonal to the end and splits it off.
template <class R>
void Band<R>::sweep_without_shift(int64_t first, Rotation<R>* left, Rotation<R>* right) {
  double* d = diagonal;
  double* e = beside;
  Givens columns(1, 0);
  Givens rows(1, 0);
  for (int64_t i = first; i < last_; ++i) {
    columns = Givens(d[i] * columns.cosine, e[i]);
    if (i > first) e[i - 1] = rows.sine * columns.length;
    rows = Givens(rows.cosine * columns.length, d[i + 1] * columns.sine);
    d[i] = rows.length;
    right[i] = columns;
    left[i] = rows;
  }
  e[last_ - 1] = d[last_] * columns.cosine * rows.sine;
  d[last_] *= columns.cosine * rows.cosine;
}

template <class R>
void Band<R>::iterate(Sweeps& sweeps) {
  for (sweeps.count = 0; sweeps.count < kSweeps; ++sweeps.count, ++tries_) {
    int64_t first = deflate();
    if (last_ <= 0 || tries_ == kMostTries) return;
    sweeps.firsts[sweeps.count] = first;
    sweeps.lasts[sweeps.count] = last_;
    Rotation<R>* left = sweeps.sides[0][sweeps.count];
    if (kind_ == Kind::kTridiagonal) {
      sweep_tridiagonal(first, left);
      continue;
    }
    bool has_zero = false;
    for (int64_t i = first; i <= last_; ++i) {
      if (std::abs(diagonal[i]) <= floor_) diagonal[i] = 0, has_zero = true;
    }
    Rotation<R>* right = sweeps.sides[1][sweeps.count];
    has_zero ? sweep_without_shift(first, left, right) : sweep_bidiagonal(first, left, right);
  }
}

// Each sweep follows one row behind the one before, so that all pass through a window of rows while
// that is in the first-level cache.
template <class R>
void Band<R>::apply(const Team& alone, const Sweeps& sweeps, size_t side,
                    const Block<R>& strip) const {
  constexpr int64_t kWindow = 64;
  auto rotate = alone.kernels<R>().rotate;
  for (int64_t window = 0; window < sweeps.lasts[0] + sweeps.count; window += kWindow) {
    for (int64_t i = 0; i < sweeps.count; ++i) {
      int64_t first = std::max(window - i, sweeps.firsts[i]);
      int64_t last = std::min(window + kWindow - i, sweeps.lasts[i]);
      if (first < last)
        rotate(strip.row_range(first, last + 1 - first), sweeps.sides[side][i] + first);
    }
  }
}

// One piece finds the next sweeps, while the others apply the last to strips of columns.
template <class R>
bool Band<R>::diagonalize(const Team& team, const Block<R>& left, const Block<R>& right) {
  constexpr int64_t kStrip = 4 * kLine<R>;
  constexpr int64_t kSmallestShared = 32;
  if (size_ == 0) return true;
  beside[size_ - 1] = 0;
  for (int64_t i = 0; i < size_; ++i)
    norm_ = std::max({norm_, std::abs(diagonal[i]), std::abs(beside[i])});
  int64_t left_strips = divide_up(left.columns, kStrip);
  int64_t pieces = 1 + left_strips + divide_up(right.columns, kStrip);
  int64_t shares = size_ < kSmallestShared ? 1 : pieces;
  iterate(sweeps_[0]);
  for (size_t now = 0; sweeps_[now].count > 0; now = 1 - now) {
    team.share(shares, [&](int64_t share, const Team& alone) {
      for (int64_t piece = share; piece < pieces; piece += shares) {
        if (piece == 0) {
          iterate(sweeps_[1 - now]);
          continue;
        }
        size_t side = piece <= left_strips ? 0 : 1;
        const Block<R>& rows = side == 0 ? left : right;
        int64_t column = (piece - 1 - (side == 0 ? 0 : left_strips)) * kStrip;
        apply(alone, sweeps_[now], side,
              rows.column_range(column, std::min(kStrip, rows.columns - column)));
      }
    });
  }
  if (last_ > 0) return false;

  auto key = [&](int64_t i) {
    return std::pair(kind_ == Kind::kTridiagonal ? diagonal[i] : -std::abs(diagonal[i]), i);
  };
  std::iota(order, order + size_, 0);
  std::sort(order, order + size_, [&](int64_t i, int64_t j) { return key(i) < key(j); });
  return true;
}

}  // namespace tenon::cpu::linalg
