// The attributes of linear algebra's primitives.
#pragma once

#include <cstdint>

#include "graph/attributes.h"

namespace tenon {

// The op that fails if a kernel finds a matrix singular or not positive definite. plan/refusals.cpp
// words the error of each.
enum class MatrixCheck : uint8_t {
  kNone,
  kCholesky,
  kCholeskySolve,
  kSolveTriangular,
  kSolve,
  kInv
};

// How many orthogonal vectors a factorisation of [m, n] gives: none, min(m, n), or a square's
// worth.
enum class Basis : uint8_t { kNone, kReduced, kComplete };

namespace attr {

struct Checked {
  MatrixCheck check;
  auto fields() { return std::tie(check); }
};

struct Lu {
  MatrixCheck check = MatrixCheck::kNone;
  bool separate = false;
  auto fields() { return std::tie(check, separate); }
};

// Which triangle is read, whether its adjoint is meant, and whether its diagonal counts as ones.
struct Triangular {
  MatrixCheck check = MatrixCheck::kNone;
  bool upper = false;
  bool adjoint = false;
  bool unit = false;
  auto fields() { return std::tie(check, upper, adjoint, unit); }
};

struct Vectors {
  Basis basis;
  auto fields() { return std::tie(basis); }
};

struct LuSolve {
  bool adjoint;
  auto fields() { return std::tie(adjoint); }
};

struct Determinant {
  bool logarithmic;
  auto fields() { return std::tie(logarithmic); }
};

}  // namespace attr
}  // namespace tenon
