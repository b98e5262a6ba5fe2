// Dimensions. A dimension is an int64_t: a plain number, or the id of an interned expression over
// named symbols, which stand for sizes. Arithmetic simplifies, and checks for overflow. Ids are
// scattered, so that a caller's integer arithmetic on one gives no other.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace tenon::dims {

inline constexpr int64_t kLastId = -(int64_t{1} << 40) - 1;
inline constexpr int64_t kFirstId = -(int64_t{1} << 53) + 1;
inline constexpr size_t kMaxExpressions = size_t{1} << 20;

constexpr bool is_symbolic(int64_t dim) { return dim >= kFirstId && dim <= kLastId; }

// One name is one symbol, on every device.
int64_t symbol(std::string_view name);
// The same, for a name that no caller has asked for, and so that `symbol_behind` need not try.
int64_t internal_symbol(std::string_view name);
// A symbol that differs from every other, whatever its name.
int64_t fresh_symbol(std::string_view name);
bool is_symbol(int64_t dim);
// Throws if `dim` lies among the ids and names no expression.
void validate(int64_t dim);
// Whether `number` is the id of an expression.
bool is_id(int64_t number);
// How many there are. None is ever freed.
size_t expression_count();

// No id, and nothing that `symbol_behind` recognises, is nearer to 0 than this.
inline constexpr int64_t kLeastSuspect = int64_t{1} << 32;
// The dimension that `number` evidently came from: by a cast, an offset, a small factor or divisor,
// or a sum, difference or product with another. A number of any other origin is taken for one with
// odds below 2^-24 for each named symbol.
std::optional<int64_t> symbol_behind(int64_t number);
std::optional<int64_t> symbol_behind(double number);

int64_t add(int64_t a, int64_t b);
int64_t sub(int64_t a, int64_t b);
int64_t mul(int64_t a, int64_t b);
int64_t floor_divide(int64_t a, int64_t b);
int64_t min(int64_t a, int64_t b);
int64_t max(int64_t a, int64_t b);
// Whether a <= b for all sizes of their symbols, as far as that is easy to see.
bool surely_at_most(int64_t a, int64_t b);

std::string to_string(int64_t dim);
// Appends the symbols that `dim` mentions and `symbols` lacks.
void collect_symbols(int64_t dim, std::vector<int64_t>& symbols);

// Values for symbols. A value may itself be symbolic.
class Sizes {
 public:
  void bind(int64_t symbol, int64_t size) { values_[symbol] = size; }
  bool is_bound(int64_t symbol) const { return values_.contains(symbol); }

  // The number that `dim` stands for. Throws if it mentions an unbound symbol.
  int64_t resolve(int64_t dim);
  // "7", or "(n + 1) = 8 with n = 7".
  std::string explain(int64_t dim);

 private:
  std::unordered_map<int64_t, int64_t> values_;
};

}  // namespace tenon::dims
