// Copying, scaling, multiplying and solving with the blocks of a matrix.
#pragma once

#include <optional>

#include "backend/cpu/linalg/method.h"

namespace tenon::cpu::linalg {

template <class T>
Block<T> one_row(T* x, int64_t count) {
  return {x, 1, count, count};
}

// A block, or its conjugate transpose.
template <class T>
struct Factor {
  int64_t rows() const { return is_adjoint ? block.columns : block.rows; }
  int64_t columns() const { return is_adjoint ? block.rows : block.columns; }
  Factor part(int64_t row, int64_t column, int64_t height, int64_t width) const {
    if (is_adjoint) return {block.part(column, row, width, height), true};
    return {block.part(row, column, height, width), false};
  }
  Weights<T> row(int64_t index, int64_t first_column) const {
    if (is_adjoint) return {block[first_column] + index, block.stride, true};
    return {block[index] + first_column};
  }

  Block<T> block;
  bool is_adjoint = false;
};

template <class T>
void copy(const Team& team, const Block<T>& to, const Block<T>& from);
template <class T>
void copy_transposed(const Team& team, const Block<T>& to, const Block<T>& from,
                     bool conjugates = false);
// Row i of `to` is row order[i] of `from`, or its conjugate.
template <class T>
void copy_rows(const Block<T>& to, const Block<T>& from, const int64_t* order, bool conjugates);
template <class T>
void fill(const Block<T>& to, T value);
template <class T>
void set_identity(const Block<T>& to);

// The largest magnitude of any part, or NaN if there is one.
template <class T>
Real<T> peak_of(const Block<T>& x);
// Multiplies by a power of 2 that brings the peak near 1, so that squares neither overflow nor
// vanish. Returns the factor that undoes it, or nothing if the block is not finite.
template <class T>
std::optional<Real<T>> normalize(const Team& team, const Block<T>& x);

// kSubtractUpper skips most of what lies below the diagonal, but none within kWidestPanel of it.
enum class Update : uint8_t { kStore, kSubtract, kSubtractUpper };
inline constexpr int64_t kWidestPanel = 64;

// Stores a * b in c, or subtracts it. Each element's bits depend only on its row and its column.
template <class T>
void multiply(const Team& team, const Block<T>& c, Update update, const Factor<T>& a,
              const Factor<T>& b);
// What that needs of each thread's workspace, if no side is longer than `side`.
int64_t multiply_workspace_bytes(DType dtype, int64_t side);

// Overwrites b with the solution of a * x = b. Only one triangle of a's block is read.
template <class T>
struct Triangle {
  Triangle part(int64_t first, int64_t size) const {
    return {a.part(first, first, size, size), is_upper, has_unit_diagonal};
  }
  // Whether the first unknown is found first.
  bool is_forward() const { return is_upper == a.is_adjoint; }

  Factor<T> a;
  bool is_upper = false;
  bool has_unit_diagonal = false;
};
template <class T>
void substitute(const Team& team, const Triangle<T>& triangle, const Block<T>& b);

// Where a recursive method cuts a side of more than kLeaf, so that both parts start on whole lines.
inline constexpr int64_t kLeaf = 16;
constexpr int64_t first_half(int64_t size) {
  return round_up(size / 2, size > 2 * kWidestPanel ? kWidestPanel : kLeaf);
}

}  // namespace tenon::cpu::linalg
