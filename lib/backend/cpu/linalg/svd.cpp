// The singular value decomposition: reflectors make the matrix bidiagonal, and rotations diagonal.
// A wide matrix is treated as its transpose, so "left" here is always the longer side.
#include <algorithm>

#include "backend/cpu/linalg/diagonalize.h"
#include "backend/cpu/linalg/reflectors.h"

namespace tenon::cpu::linalg {
namespace {

// The rows of `a` are the columns of a tall matrix. Step j turns row j into the v of a reflector
// from the left, and makes row j of `u` that of one from the right. Both update the later rows
// during the next step, so each step passes over them once, as in Howell, Demmel, Fulton,
// Hammarling and Marmol's method.
template <class T>
class Bidiagonalization {
  static constexpr int64_t kGroup = std::max<int64_t>(kLine<T> / 2, 4);
  static constexpr Real<T> kNegligible = kEpsilon<T> * kEpsilon<T>;

 public:
  Bidiagonalization(Scratch& scratch, int64_t count, int64_t length)
      : a(scratch.matrix<T>(count, length)),
        u(scratch.matrix<T>(count, count)),
        along_v_(scratch.vector<T>(count)),
        along_u_(scratch.vector<T>(length)),
        sums_(scratch.matrix<T>(pieces_for(0), length)) {}

  void reduce(const Team& team, Band<Real<T>>& band, T* left_factors, T* right_factors) const {
    const RowKernels<T>& kernels = team.kernels<T>();
    for (int64_t j = 0; j < a.rows; ++j) {
      catch_up(kernels, j, j, 1);
      std::fill_n(a[j], j, T(0));
      Reflector<T> left = make_reflector(kernels, a[j] + j, a.columns - j, kNegligible);
      band.diagonal[j] = left.beta;
      left_factors[j] = left.factor;
      if (j + 1 == a.rows) return;
      pass(team, j, left.factor);
      std::fill_n(u[j], j + 1, T(0));
      T head = u[j][j + 1];
      Reflector<T> right = make_reflector(kernels, u[j] + j + 1, a.rows - j - 1, kNegligible);
      band.beside[j] = right.beta;
      right_factors[j] = right.factor;
      finish_sum(kernels, j, head, right);
    }
  }

  Block<T> a;
  Block<T> u;

 private:
  int64_t pieces_for(int64_t j) const {
    return pass_pieces((a.rows - j) * (a.columns - j) * int64_t{sizeof(T)});
  }

  // Gives some rows the two updates of the step before j.
  void catch_up(const RowKernels<T>& kernels, int64_t j, int64_t row, int64_t count) const {
    if (j == 0) return;
    int64_t start = round_down(j, kLine<T>);
    kernels.subtract_two_outers(a.from(row, start).row_range(0, count),
                                {{along_v_ + row, 1, true}, a[j - 1] + start},
                                {{u[j - 1] + row, 1, true}, along_u_ + start});
  }

  // Finds what the left reflector takes from each later row, and so the element that it leaves in
  // column j. Those are u[j] up to a scale, so they can already weigh the rows.
  void pass(const Team& team, int64_t j, T factor) const {
    const RowKernels<T>& kernels = team.kernels<T>();
    const int64_t start = round_down(j, kLine<T>);
    const int64_t pieces = pieces_for(j);
    team.share(pieces, [&](int64_t piece, const Team&) {
      T* sum = sums_[piece];
      std::fill(sum + start, sum + a.columns, T(0));
      for (int64_t group = round_down(j + 1, kGroup); group < a.rows; group += kGroup) {
        // Two threads never write to one line of a vector.
        if ((group / kLine<T> & (pieces - 1)) != piece) continue;
        int64_t row = std::max(group, j + 1);
        Block<T> rows = a.from(row, start).row_range(0, std::min(group + kGroup, a.rows) - row);
        catch_up(kernels, j, row, rows.rows);
        kernels.dot_rows(along_v_ + row, rows, a[j] + start);
        for (int64_t i = row; i < row + rows.rows; ++i) {
          along_v_[i] = conjugate(along_v_[i]) * factor;
          u[j][i] = conjugate(a[i][j]) - along_v_[i];
        }
        kernels.subtract_rows(sum + start, rows, {u[j] + row}, 1);
      }
    });
  }

  // Corrects that sum for u's first element and scale, and for the update that the rows still lack.
  void finish_sum(const RowKernels<T>& kernels, int64_t j, T head, Reflector<T> right) const {
    const int64_t start = round_down(j, kLine<T>);
    const int64_t width = a.columns - start;
    T* sum = along_u_ + start;
    std::fill_n(sum, width, T(0));
    if (right.factor == T(0)) return;
    const T one = 1;
    const T beta = right.beta;
    T overlap;
    kernels.dot_rows(&overlap, one_row(u[j] + j + 1, a.rows - j - 1), along_v_ + j + 1);
    kernels.subtract_rows(sum, sums_.part(0, start, pieces_for(j), width), {&one, 0}, 1);
    kernels.subtract_rows(sum, a.part(j + 1, start, 1, width), {&beta}, one / (head - beta));
    kernels.subtract_rows(sum, a.part(j, start, 1, width), {&overlap}, right.factor);
    std::fill(sum, along_u_ + j + 1, T(0));
  }

  T* along_v_;  // For each row, the conjugate of the multiple of v that it loses.
  T* along_u_;  // Each row loses this, times the conjugate of its element of u.
  Block<T> sums_;
};

template <class T>
class SingularValues {
  using R = Real<T>;

 public:
  SingularValues(const Problem& problem, Scratch& scratch)
      : problem_(problem),
        count_(std::min(problem.rows, problem.columns)),
        length_(std::max(problem.rows, problem.columns)),
        is_long_(length_ >= 2 * count_),
        left_(scratch.matrix<T>(!problem.has_vectors  ? 0
                                : problem.is_complete ? length_
                                                      : count_,
                                length_)),
        right_(scratch.matrix<T>(problem.has_vectors ? count_ : 0, count_)),
        long_columns_(scratch.matrix<T>(is_long_ ? count_ : 0, length_)),
        shortening_(scratch, long_columns_.rows, length_,
                    is_long_ ? std::max(count_, left_.rows) : 0),
        reduction_(scratch, count_, is_long_ ? count_ : length_),
        from_left_(scratch, count_, reduction_.a.columns, is_long_ ? right_.rows : left_.rows),
        from_right_(scratch, std::max<int64_t>(count_ - 1, 0), count_, right_.rows),
        band_(scratch, Band<R>::Kind::kBidiagonal, count_) {}

  void solve(const Team& team) {
    Block<T> a = problem_.matrix<T>(0, problem_.rows, problem_.columns);
    Block<T> columns = is_long_ ? long_columns_ : reduction_.a;
    is_tall() ? copy_transposed(team, columns, a) : copy(team, columns, a);
    std::optional<R> unit = normalize(team, columns);
    R* values = problem_.operand<R>(1);
    if (!unit || !diagonalize(team)) {
      fill(one_row(values, count_), not_a_number<R>());
      fill(u(), not_a_number<T>());
      return fill(vh(), not_a_number<T>());
    }
    for (int64_t i = 0; i < count_; ++i) {
      values[i] = static_cast<R>(std::abs(band_.diagonal[band_.order[i]]) * *unit);
    }
    if (problem_.has_vectors) store_vectors(team);
  }

 private:
  bool is_tall() const { return problem_.rows >= problem_.columns; }
  Block<T> u() const {
    return problem_.matrix<T>(2, problem_.rows, (is_tall() ? left_ : right_).rows);
  }
  Block<T> vh() const {
    return problem_.matrix<T>(3, (is_tall() ? right_ : left_).rows, problem_.columns);
  }

  bool diagonalize(const Team& team) {
    if (is_long_) shortening_.factorize(team, long_columns_, reduction_.a);
    reduction_.reduce(team, band_, from_left_.factors, from_right_.factors);
    if (!problem_.has_vectors) return band_.diagonalize(team, {});
    from_left_.vectors = reduction_.a;
    from_right_.vectors = reduction_.u.row_range(0, from_right_.vectors.rows);
    Block<T> rotated = left_.part(0, 0, count_, reduction_.a.columns);
    if (is_long_) set_identity(left_);
    from_left_.expand(team, is_long_ ? rotated : left_);
    from_right_.expand(team, right_);
    return band_.diagonalize(team, as_reals(rotated), as_reals(right_));
  }

  // The matrix of columns is transpose(left) * diagonal * conjugate(right).
  void store_vectors(const Team& team) const {
    for (int64_t i = 0; i < count_; ++i) {
      Block<R> row = as_reals(right_.row_range(i, 1));
      if (band_.diagonal[i] < 0) team.kernels<R>().scale(row, row, -1);
    }
    copy_rows(reduction_.a, left_, band_.order, false);
    copy(team, left_, reduction_.a);
    if (is_long_) shortening_.apply(team, left_);
    if (is_tall()) {
      copy_transposed(team, u(), left_);
      copy_rows(vh(), right_, band_.order, true);
    } else {
      copy_rows(reduction_.u, right_, band_.order, true);
      copy_transposed(team, u(), reduction_.u);
      copy(team, vh(), left_);
    }
  }

  const Problem& problem_;
  int64_t count_;
  int64_t length_;
  bool is_long_;   // If so, a QR factorisation first leaves a square, for less work.
  Block<T> left_;  // These two have a vector in each row.
  Block<T> right_;
  Block<T> long_columns_;
  Reflectors<T> shortening_;
  Bidiagonalization<T> reduction_;
  Reflectors<T> from_left_;
  Reflectors<T> from_right_;
  Band<R> band_;
};

}  // namespace

template <class T>
void svd(const Problem& problem, Scratch& scratch, const Team* team) {
  SingularValues<T> values(problem, scratch);
  if (!scratch.is_counting()) values.solve(*team);
}

}  // namespace tenon::cpu::linalg
