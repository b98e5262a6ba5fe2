// Arithmetic on dimensions. Its results are in a normal form, so that most equal sizes have equal
// ids: a polynomial over symbols, and over the quotients and extremes that do not simplify.
#include <algorithm>
#include <numeric>

#include "base/dim_table.h"
#include "base/error.h"

namespace tenon::dims {
namespace {

using Kind = Expression::Kind;
// Nothing stands for one that overflows or is too long.
using Candidate = std::optional<Polynomial>;

constexpr size_t kMostTerms = 16;
constexpr size_t kMostDegree = 8;

int64_t floored(int64_t a, int64_t b) {
  return a / b - static_cast<int64_t>(a % b != 0 && (a < 0) != (b < 0));
}

int64_t fold(Kind kind, int64_t a, int64_t b) {
  int64_t result = 0;
  bool overflow = false;
  if (kind == Kind::kAdd) overflow = __builtin_add_overflow(a, b, &result);
  if (kind == Kind::kSub) overflow = __builtin_sub_overflow(a, b, &result);
  if (kind == Kind::kMul) overflow = __builtin_mul_overflow(a, b, &result);
  if (kind == Kind::kFloorDivide) {
    if (b == 0) fail(Code::kInvalidArgument, "the size ", a, " is divided by 0");
    overflow = a == INT64_MIN && b == -1;
    if (!overflow) result = floored(a, b);
  }
  // A number that strays among the ids would be taken for an expression.
  if (overflow || is_symbolic(result)) {
    fail(Code::kLimitExceeded, "size arithmetic on ", a, " and ", b, " overflows");
  }
  return result;
}

bool are_numbers(int64_t a, int64_t b) { return !is_symbolic(a) && !is_symbolic(b); }

// A value past the range of int64_t would be an error.
Bounds held(Bounds bounds) {
  return {std::max(bounds.least, -0x1p63), std::min(bounds.most, 0x1p63)};
}

Bounds operator+(Bounds a, Bounds b) { return {a.least + b.least, a.most + b.most}; }
Bounds operator-(Bounds a) { return {-a.most, -a.least}; }
Bounds operator*(Bounds a, Bounds b) {
  auto [least, most] =
      std::minmax({a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most});
  return {least, most};
}

Bounds bounds_of(int64_t dim) {
  if (is_symbolic(dim)) return expression_of(dim).bounds;
  return {static_cast<double>(dim), static_cast<double>(dim)};
}

Bounds bounds_of(const Polynomial& terms) {
  Bounds sum = {};
  for (const auto& [monomial, coefficient] : terms) {
    Bounds term = {static_cast<double>(coefficient), static_cast<double>(coefficient)};
    for (const Expression* factor : monomial.factors) term = term * factor->bounds;
    sum = sum + term;
  }
  return sum;
}

Polynomial terms_of(int64_t dim) {
  if (!is_symbolic(dim)) return dim == 0 ? Polynomial() : Polynomial{{Monomial(), dim}};
  const Expression& expression = expression_of(dim);
  if (expression.kind == Kind::kPolynomial) return expression.terms;
  return {{Monomial{{&expression}}, 1}};
}

int64_t dim_of(Polynomial terms) {
  if (terms.empty()) return 0;
  const auto& [first, coefficient] = *terms.begin();
  if (first.factors.empty()) return fold(Kind::kAdd, coefficient, 0);
  if (terms.size() == 1 && first.factors.size() == 1 && coefficient == 1) {
    return first.factors[0]->id;
  }
  Bounds bounds = held(bounds_of(terms));
  return intern({.kind = Kind::kPolynomial, .terms = std::move(terms), .bounds = bounds});
}

int64_t unsimplified(Kind kind, int64_t a, int64_t b, Bounds bounds) {
  return intern({.kind = kind, .left = a, .right = b, .bounds = held(bounds)});
}

// sum + terms * monomial * coefficient
Candidate plus_multiple(Polynomial sum, const Polynomial& terms, const Monomial& monomial,
                        int64_t coefficient) {
  for (const auto& [own, factor] : terms) {
    Monomial product;
    std::ranges::merge(own.factors, monomial.factors, std::back_inserter(product.factors), {},
                       &Expression::age, &Expression::age);
    int64_t& total = sum[product];
    int64_t part = 0;
    if (product.factors.size() > kMostDegree ||
        __builtin_mul_overflow(factor, coefficient, &part) ||
        __builtin_add_overflow(total, part, &total) || is_symbolic(total) || total == INT64_MIN) {
      return std::nullopt;
    }
    if (total == 0) sum.erase(product);
  }
  return sum.size() <= kMostTerms ? Candidate(std::move(sum)) : std::nullopt;
}

// a + b * sign
Candidate sum_of(int64_t a, int64_t b, int64_t sign) {
  return a == INT64_MIN ? std::nullopt : plus_multiple(terms_of(a), terms_of(b), {}, sign);
}

// Long division, if it leaves no remainder. The divisor is not 0.
Candidate exact_quotient(Candidate rest, const Polynomial& divisor) {
  const auto& [lead, lead_coefficient] = *divisor.begin();
  Polynomial quotient;
  while (rest && !rest->empty() && quotient.size() < kMostTerms) {
    const auto& [first, coefficient] = *rest->begin();
    Monomial others;
    std::ranges::set_difference(first.factors, lead.factors, std::back_inserter(others.factors), {},
                                &Expression::age, &Expression::age);
    if (others.factors.size() + lead.factors.size() != first.factors.size() ||
        coefficient == INT64_MIN || coefficient % lead_coefficient != 0) {
      return std::nullopt;
    }
    int64_t factor = quotient[others] = coefficient / lead_coefficient;
    rest = plus_multiple(*rest, divisor, others, -factor);
  }
  return rest && rest->empty() ? Candidate(std::move(quotient)) : std::nullopt;
}

int64_t unsimplified_quotient(int64_t a, int64_t b) {
  auto [least, most] = bounds_of(a);
  Bounds divisor = bounds_of(b);
  if (least >= 0 && divisor.least >= 0) {
    return unsimplified(Kind::kFloorDivide, a, b, {0, most / std::max(divisor.least, 1.0)});
  }
  double size = std::max(-least, most);
  return unsimplified(Kind::kFloorDivide, a, b, {-size, size});
}

// Whole multiples of the divisor come out of the quotient, and common factors cancel.
int64_t divide_by_number(int64_t dim, int64_t divisor) {
  // Moving a negative constant out would leave a remainder near the divisor, which may overflow.
  if (divisor > INT32_MAX) return unsimplified_quotient(dim, divisor);
  Polynomial whole;
  Polynomial rest;
  int64_t constant = 0;
  int64_t common = divisor;
  for (const auto& [monomial, coefficient] : terms_of(dim)) {
    if (monomial.factors.empty()) {
      constant = coefficient;
    } else if (coefficient % divisor == 0) {
      whole[monomial] = coefficient / divisor;
    } else {
      rest[monomial] = coefficient;
      common = std::gcd(common, coefficient);
    }
  }
  int64_t outside = add(dim_of(std::move(whole)), floored(constant, divisor));
  if (rest.empty()) return outside;
  for (auto& [monomial, coefficient] : rest) coefficient /= common;
  int64_t remainder = constant % divisor + (constant % divisor < 0 ? divisor : 0);
  int64_t inside = add(dim_of(std::move(rest)), remainder / common);
  return add(outside, unsimplified_quotient(inside, divisor / common));
}

// Whether `dim` is the smaller, or the larger, of `part` and something else.
bool is_extreme_of(Kind kind, int64_t dim, int64_t part) {
  if (!is_symbolic(dim)) return false;
  const Expression& expression = expression_of(dim);
  return expression.kind == kind && (expression.left == part || expression.right == part);
}

// The same two dimensions in either order give one expression.
int64_t extreme(Kind kind, int64_t a, int64_t b, Bounds bounds) {
  if (is_symbolic(b) && (!is_symbolic(a) || expression_of(b).age < expression_of(a).age)) {
    std::swap(a, b);
  }
  return unsimplified(kind, a, b, bounds);
}

}  // namespace

int64_t add(int64_t a, int64_t b) {
  if (are_numbers(a, b)) return fold(Kind::kAdd, a, b);
  if (Candidate sum = sum_of(a, b, 1)) return dim_of(*sum);
  return unsimplified(Kind::kAdd, a, b, bounds_of(a) + bounds_of(b));
}

int64_t sub(int64_t a, int64_t b) {
  if (are_numbers(a, b)) return fold(Kind::kSub, a, b);
  if (Candidate terms = sum_of(a, b, -1)) return dim_of(*terms);
  return unsimplified(Kind::kSub, a, b, bounds_of(a) + -bounds_of(b));
}

int64_t mul(int64_t a, int64_t b) {
  if (are_numbers(a, b)) return fold(Kind::kMul, a, b);
  Polynomial terms = terms_of(a);
  Candidate product = Polynomial();
  for (const auto& [monomial, coefficient] : terms_of(b)) {
    product = plus_multiple(std::move(*product), terms, monomial, coefficient);
    if (!product) return unsimplified(Kind::kMul, a, b, bounds_of(a) * bounds_of(b));
  }
  return dim_of(*product);
}

int64_t floor_divide(int64_t a, int64_t b) {
  if (are_numbers(a, b)) return fold(Kind::kFloorDivide, a, b);
  if (b > 0) return divide_by_number(a, b);
  Candidate quotient = b == 0 ? std::nullopt : exact_quotient(terms_of(a), terms_of(b));
  return quotient ? dim_of(*quotient) : unsimplified_quotient(a, b);
}

bool surely_at_most(int64_t a, int64_t b) {
  if (are_numbers(a, b)) return a <= b;
  if (is_extreme_of(Kind::kMin, a, b) || is_extreme_of(Kind::kMax, b, a)) return true;
  Candidate room = sum_of(b, a, -1);
  return room ? bounds_of(*room).least >= 0 : bounds_of(a).most < bounds_of(b).least;
}

int64_t min(int64_t a, int64_t b) {
  if (surely_at_most(a, b)) return a;
  if (surely_at_most(b, a)) return b;
  auto [x, y] = std::pair(bounds_of(a), bounds_of(b));
  return extreme(Kind::kMin, a, b, {std::min(x.least, y.least), std::min(x.most, y.most)});
}

int64_t max(int64_t a, int64_t b) {
  if (surely_at_most(a, b)) return b;
  if (surely_at_most(b, a)) return a;
  auto [x, y] = std::pair(bounds_of(a), bounds_of(b));
  return extreme(Kind::kMax, a, b, {std::max(x.least, y.least), std::max(x.most, y.most)});
}

}  // namespace tenon::dims
