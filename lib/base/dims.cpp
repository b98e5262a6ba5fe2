// Symbols, and printing and resolving the expressions over them.
#include "base/dims.h"

#include <algorithm>
#include <unordered_set>
#include <variant>

#include "base/dim_table.h"
#include "base/error.h"

namespace tenon::dims {
namespace {

using Kind = Expression::Kind;
// Text, or a dimension that is still to be written.
using Piece = std::variant<int64_t, std::string>;

// No tensor has more elements than this.
constexpr Bounds kAnySize = {0, 0x1p56};

std::vector<int64_t> operands_of(const Expression& expression) {
  if (expression.kind != Kind::kPolynomial) return {expression.left, expression.right};
  std::vector<int64_t> operands;
  for (const auto& [monomial, coefficient] : expression.terms) {
    for (const Expression* factor : monomial.factors) operands.push_back(factor->id);
  }
  return operands;
}

// "(2 * n - m + 1)". What is added comes first, if it is all that is.
std::vector<Piece> pieces_of(const Polynomial& polynomial) {
  std::vector<std::pair<Monomial, int64_t>> terms(polynomial.begin(), polynomial.end());
  auto first = std::ranges::find_if(terms, [](const auto& term) { return term.second > 0; });
  if (first != terms.end()) std::rotate(terms.begin(), first, first + 1);
  std::vector<Piece> pieces = {"("};
  for (const auto& [monomial, coefficient] : terms) {
    bool is_first = pieces.size() == 1;
    pieces.emplace_back(coefficient < 0 ? (is_first ? "-" : " - ") : (is_first ? "" : " + "));
    bool has_number = std::abs(coefficient) != 1 || monomial.factors.empty();
    if (has_number) pieces.emplace_back(std::abs(coefficient));
    for (const Expression* factor : monomial.factors) {
      if (std::exchange(has_number, true)) pieces.emplace_back(" * ");
      pieces.emplace_back(factor->id);
    }
  }
  pieces.emplace_back(")");
  return pieces;
}

struct Operator {
  const char* opening;
  const char* between;
  int64_t (*apply)(int64_t, int64_t);
};

// For a kind with a left and a right.
const Operator& operator_of(Kind kind) {
  static constexpr Operator kOperators[] = {
      {"(", " + ", add},           {"(", " - ", sub},   {"(", " * ", mul},
      {"(", " // ", floor_divide}, {"min(", ", ", min}, {"max(", ", ", max},
  };
  return kOperators[static_cast<int>(kind) - static_cast<int>(Kind::kAdd)];
}

std::vector<Piece> pieces_of(const Expression& expression) {
  if (expression.kind == Kind::kSymbol) return {expression.name};
  if (expression.kind == Kind::kPolynomial) return pieces_of(expression.terms);
  const Operator& own = operator_of(expression.kind);
  return {own.opening, expression.left, own.between, expression.right, ")"};
}

template <class ValueOf>
int64_t evaluate(const Expression& expression, const ValueOf& value_of) {
  if (expression.kind != Kind::kPolynomial) {
    return operator_of(expression.kind)
        .apply(value_of(expression.left), value_of(expression.right));
  }
  int64_t sum = 0;
  for (const auto& [monomial, coefficient] : expression.terms) {
    int64_t term = 1;
    for (const Expression* factor : monomial.factors) term = mul(term, value_of(factor->id));
    sum = coefficient < 0 ? sub(sum, mul(term, -coefficient)) : add(sum, mul(term, coefficient));
  }
  return sum;
}

}  // namespace

int64_t symbol(std::string_view name) {
  int64_t id = internal_symbol(name);
  expose(id);
  return id;
}

int64_t internal_symbol(std::string_view name) {
  if (name.empty()) fail(Code::kInvalidArgument, "a symbol's name is empty");
  return intern({.kind = Kind::kSymbol, .name = std::string(name), .bounds = kAnySize});
}

int64_t fresh_symbol(std::string_view name) {
  return intern({.kind = Kind::kSymbol, .name = std::string(name), .bounds = kAnySize},
                /*distinct=*/true);
}

bool is_symbol(int64_t dim) { return is_symbolic(dim) && expression_of(dim).kind == Kind::kSymbol; }

void validate(int64_t dim) {
  if (is_symbolic(dim)) expression_of(dim);
}

std::string to_string(int64_t dim) {
  constexpr size_t kMaxLength = 200;  // Shared subexpressions can make the text exponential.
  std::string text;
  std::vector<Piece> pending = {dim};
  while (!pending.empty()) {
    if (text.size() > kMaxLength) return text + "...";
    Piece piece = std::move(pending.back());
    pending.pop_back();
    if (const auto* written = std::get_if<std::string>(&piece)) {
      text += *written;
    } else if (int64_t part = std::get<int64_t>(piece); !is_symbolic(part)) {
      append(text, part);
    } else {
      std::vector<Piece> pieces = pieces_of(expression_of(part));
      pending.insert(pending.end(), pieces.rbegin(), pieces.rend());
    }
  }
  return text;
}

void collect_symbols(int64_t dim, std::vector<int64_t>& symbols) {
  if (!is_symbolic(dim)) return;
  std::unordered_set<int64_t> seen(symbols.begin(), symbols.end());
  std::vector<int64_t> pending = {dim};
  while (!pending.empty()) {
    int64_t part = pending.back();
    pending.pop_back();
    if (!is_symbolic(part) || !seen.insert(part).second) continue;
    const Expression& expression = expression_of(part);
    if (expression.kind == Kind::kSymbol) {
      symbols.push_back(part);
    } else {
      std::vector<int64_t> operands = operands_of(expression);
      pending.insert(pending.end(), operands.rbegin(), operands.rend());
    }
  }
}

int64_t Sizes::resolve(int64_t dim) {
  auto known = [&](int64_t part) { return !is_symbolic(part) || values_.contains(part); };
  auto value = [&](int64_t part) { return is_symbolic(part) ? values_.at(part) : part; };
  if (known(dim)) return value(dim);
  std::vector<int64_t> pending = {dim};
  while (!pending.empty()) {
    const Expression& expression = expression_of(pending.back());
    if (expression.kind == Kind::kSymbol) {
      fail(Code::kInvalidArgument, "no input gives a size to the symbol ", expression.name);
    }
    std::vector<int64_t> operands = operands_of(expression);
    if (auto unknown = std::ranges::find_if_not(operands, known); unknown != operands.end()) {
      pending.push_back(*unknown);
    } else {
      values_[pending.back()] = evaluate(expression, value);
      pending.pop_back();
    }
  }
  return value(dim);
}

std::string Sizes::explain(int64_t dim) {
  if (!is_symbolic(dim)) return concat(dim);
  std::string text = concat(to_string(dim), " = ", resolve(dim));
  if (is_symbol(dim)) return text;
  std::vector<int64_t> symbols;
  collect_symbols(dim, symbols);
  for (int64_t symbol : symbols) {
    text += concat(symbol == symbols.front() ? " with " : ", ", to_string(symbol), " = ",
                   resolve(symbol));
  }
  return text;
}

}  // namespace tenon::dims
