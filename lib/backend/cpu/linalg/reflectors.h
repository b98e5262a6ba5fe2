// Householder's reflectors, I - factor * v * adjoint(v), with LAPACK's signs. They act on the
// columns of a matrix, which is kept transposed so that each of those is a row.
#pragma once

#include "backend/cpu/linalg/blocks.h"

namespace tenon::cpu::linalg {

template <class T>
struct Reflector {
  T factor;
  Real<T> beta;
};

// Finds the reflector whose adjoint turns x into (beta, 0, 0, ...), and overwrites x with its v,
// which starts with 1. It is the identity if no more than `negligible` is in the way.
template <class T>
Reflector<T> make_reflector(const RowKernels<T>& kernels, T* x, int64_t count, Real<T> negligible);

// Applies one to each row.
template <class T>
void reflect(const RowKernels<T>& kernels, const Block<T>& rows, const T* v, T factor);

// A product Q of reflectors. Row i of `vectors` is the v of number i, and has zeros before column
// i.
template <class T>
class Reflectors {
 public:
  // There are `count` vectors of `length`, which will be applied to at most `rows` rows.
  Reflectors(Scratch& scratch, int64_t count, int64_t length, int64_t rows);

  // Turns the first of a's rows into the vectors, and gives the transpose of their triangle R in
  // `triangle`. Any further rows are multiplied by the adjoint of Q.
  void factorize(const Team& team, const Block<T>& a, const Block<T>& triangle);
  // Multiplies each row by Q.
  void apply(const Team& team, const Block<T>& rows) const;
  // Makes each row a column of Q.
  void expand(const Team& team, const Block<T>& rows) const;

  Block<T> vectors;  // The caller's, unless it uses `factorize`.
  T* factors;

 private:
  void factorize_rows(const Team& team, int64_t first, int64_t count, const Block<T>& triangle);
  // Applies the product of `count` reflectors from `first`, or its adjoint, as two products.
  void apply_some(const Team& team, int64_t first, int64_t count, const Block<T>& rows,
                  bool is_adjoint) const;

  int64_t block_;
  Block<T> overlaps_;
  Block<T> mixing_;
  Block<T> dots_;
  Block<T> weights_;
};

}  // namespace tenon::cpu::linalg
