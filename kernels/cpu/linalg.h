// The inner loops of linear algebra. T is float or double, or a complex number of either, and
// strides count elements.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/enums.h"

namespace tenon::cpu::linalg {

template <class T>
using Real = decltype(std::real(T()));
template <class T>
inline constexpr bool kIsComplex = !std::is_same_v<T, Real<T>>;
template <class T>
inline constexpr int64_t kParts = kIsComplex<T> ? 2 : 1;

// std::conj would make a real number complex.
template <class T>
T conjugate(T x) {
  if constexpr (kIsComplex<T>) return {x.real(), -x.imag()};
  return x;
}

// A matrix whose rows are contiguous.
template <class T>
struct Block {
  T* operator[](int64_t row) const { return data + row * stride; }
  Block part(int64_t row, int64_t column, int64_t height, int64_t width) const {
    return {(*this)[row] + column, height, width, stride};
  }
  // All that lies below and right of a corner.
  Block from(int64_t row, int64_t column) const {
    return part(row, column, rows - row, columns - column);
  }
  Block row_range(int64_t first, int64_t count) const { return part(first, 0, count, columns); }
  Block column_range(int64_t first, int64_t count) const { return part(0, first, rows, count); }

  T* data = nullptr;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t stride = 0;
};

// The same memory, with each part of a number as a column.
template <class T>
Block<Real<T>> as_reals(const Block<T>& x) {
  return {reinterpret_cast<Real<T>*>(x.data), x.rows, kParts<T> * x.columns, kParts<T> * x.stride};
}

// A factor for each row of a block.
template <class T>
struct Weights {
  T operator[](int64_t row) const {
    return conjugated ? conjugate(data[row * step]) : data[row * step];
  }

  const T* data;
  int64_t step = 1;
  bool conjugated = false;
};

// The matrix whose row i is weights[i] times `row`.
template <class T>
struct Outer {
  Weights<T> weights;
  const T* row;
};

// Turns two rows x and y into cosine * x + sine * y and cosine * y - sine * x.
template <class R>
struct Rotation {
  R cosine;
  R sine;
};

// Loops along the rows of one matrix. Rows may have any length and alignment, but whole, aligned
// vectors are faster.
template <class T>
struct RowKernels {
  int64_t lanes;

  // to = factor * from. They may be the same block.
  void (*scale)(const Block<T>& to, const Block<T>& from, T factor);
  // to = sign * the transpose or the adjoint of from.
  void (*transpose)(const Block<T>& to, const Block<T>& from, Real<T> sign, bool conjugates);
  void (*divide)(T* x, int64_t count, T divisor);
  void (*swap)(T* x, T* y, int64_t count);
  // The first element whose parts have the largest sum of magnitudes. With NaN, it is any element.
  int64_t (*find_largest)(const T* x, int64_t count);

  // to[i] = the sum of rows[i][j] * conjugate(x[j]).
  void (*dot_rows)(T* to, const Block<T>& rows, const T* x);
  // y = factor * (y - the sum of weights[i] * rows[i]).
  void (*subtract_rows)(T* y, const Block<T>& rows, const Weights<T>& weights, T factor);
  void (*subtract_outer)(const Block<T>& rows, const Outer<T>& term);
  void (*subtract_two_outers)(const Block<T>& rows, const Outer<T>& first, const Outer<T>& second);
  // Applies rotation i to rows i and i + 1, in order.
  void (*rotate)(const Block<Real<T>>& rows, const Rotation<Real<T>>* rotations);
};

template <class T>
const RowKernels<T>& row_kernels(Simd level);

// One node's work on one matrix. Operands are dense, with the inputs before the results.
struct Problem {
  static constexpr size_t kMostOperands = 5;

  template <class T>
  T* operand(size_t index) const {
    return reinterpret_cast<T*>(operands[index]);
  }
  template <class T>
  Block<T> matrix(size_t index, int64_t height, int64_t width) const {
    return {operand<T>(index), height, width, width};
  }

  std::byte* operands[kMostOperands];
  int64_t rows;  // Of the first input.
  int64_t columns;
  int64_t sides;     // How many right-hand sides a solve has.
  bool is_separate;  // Of an LU factorisation's triangles.
  bool has_vectors;  // These two are of a basis.
  bool is_complete;
  bool is_upper;  // The rest are of a triangle.
  bool is_adjoint;
  bool has_unit_diagonal;
};

// Each does the Problems of `lanes` small, real matrices at once, and may overwrite their inputs.
// Every element of an operand is an aligned vector of floats, even if it stands for integers.
struct LaneKernels {
  static constexpr int64_t kLongestSide = 12;

  using Kernel = void (*)(const Problem& problem);

  int64_t lanes;
  Kernel cholesky;
  Kernel lu;
  Kernel triangular_solve;
  Kernel qr;
};

// `dtype` is f32 or f64.
const LaneKernels& lane_kernels(DType dtype, Simd level);

}  // namespace tenon::cpu::linalg
