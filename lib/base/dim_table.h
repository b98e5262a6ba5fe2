// The expressions behind symbolic dimensions, each stored once for the whole process.
#pragma once

#include <functional>
#include <map>

#include "base/dims.h"

namespace tenon::dims {

struct Expression;

// A product of expressions that are not polynomials, oldest first.
struct Monomial {
  // Higher degrees come first, so the empty product is last.
  bool operator<(const Monomial& other) const;
  bool operator==(const Monomial&) const = default;

  std::vector<const Expression*> factors;
};

// The coefficients, of which none is 0.
using Polynomial = std::map<Monomial, int64_t>;

// The values that an expression can take, or more.
struct Bounds {
  double least;
  double most;
};

struct Expression {
  // kAdd, kSub and kMul stand in for a polynomial that would be too long.
  enum class Kind : uint8_t { kSymbol, kPolynomial, kAdd, kSub, kMul, kFloorDivide, kMin, kMax };

  Kind kind;
  int64_t left = 0;
  int64_t right = 0;
  std::string name = {};
  Polynomial terms = {};
  Bounds bounds = {};
  // The table sets these.
  int64_t id = 0;
  size_t age = 0;
};

// Gives the id of the equal expression, which it adds if there is none. A `distinct` one is always
// added.
int64_t intern(Expression expression, bool distinct = false);
// Throws if there is none. An expression is never changed or removed.
const Expression& expression_of(int64_t id);

// Adds a symbol to those that `find_exposed` tries.
void expose(int64_t symbol);
// The first symbol that `matches`, which is also given a test for ids.
using IdTest = std::function<bool(uint64_t bits)>;
std::optional<int64_t> find_exposed(const std::function<bool(int64_t, const IdTest&)>& matches);

}  // namespace tenon::dims
