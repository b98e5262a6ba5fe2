#include "base/dims.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <mutex>
#include <random>
#include <tuple>
#include <unordered_set>
#include <variant>

#include "base/error.h"
#include "base/os.h"

namespace tenon::dims {
namespace {

enum class Kind : uint8_t { kSymbol, kAdd, kSub, kMul, kFloorDivide, kMin, kMax };

struct Expression {
  Kind kind;
  int64_t left = 0;
  int64_t right = 0;
  std::string name = {};

  bool operator<(const Expression& other) const {
    return std::tie(kind, left, right, name) <
           std::tie(other.kind, other.left, other.right, other.name);
  }
};

constinit std::mutex table_mutex;

// Done on loading, since no later moment is safe from another thread's fork.
[[gnu::constructor]] void prepare_for_forks() {
  try {
    os::around_fork([] { table_mutex.lock(); }, [] { table_mutex.unlock(); },
                    [] { table_mutex.unlock(); });
  } catch (const std::bad_alloc&) {
    return;  // There is nobody to tell.
  }
}

// Process-wide, like the handle table, because an id is a bare number that names no device.
// Entries are never changed or removed, so references to them outlive the lock.
class Table {
 public:
  // It is made under the lock that a fork takes. A static's guard could be held across one.
  static Table& instance() {
    static constinit std::atomic<Table*> table{nullptr};
    if (Table* made = table.load(std::memory_order_acquire)) return *made;
    std::lock_guard lock(table_mutex);
    if (table == nullptr) table = new Table;
    return *table;
  }

  int64_t intern(Expression expression, bool distinct = false) {
    std::lock_guard lock(table_mutex);
    if (distinct) expression.left = std::ssize(ids_) + 1;
    if (auto found = ids_.find(expression); found != ids_.end()) return found->second;
    if (ids_.size() == kMaxExpressions) {
      fail(Code::kLimitExceeded, "more than ", kMaxExpressions, " dimension expressions");
    }
    bool is_named = expression.kind == Kind::kSymbol && !distinct;
    int64_t id = unused_id();
    auto entry = ids_.emplace(std::move(expression), id).first;
    try {
      by_id_.emplace(id, &entry->first);
      if (is_named) named_.push_back(id);
    } catch (...) {
      by_id_.erase(id);
      ids_.erase(entry);
      throw;
    }
    return id;
  }

  const Expression* find(int64_t id) {
    std::lock_guard lock(table_mutex);
    auto found = by_id_.find(id);
    return found != by_id_.end() ? found->second : nullptr;
  }

  // The first named symbol that `matches`, which is also given a test for ids.
  template <class Matches>
  std::optional<int64_t> find_named(const Matches& matches) {
    std::lock_guard lock(table_mutex);
    auto is_id = [&](uint64_t bits) { return by_id_.contains(static_cast<int64_t>(bits)); };
    auto found = std::ranges::find_if(named_, [&](int64_t id) { return matches(id, is_id); });
    return found != named_.end() ? std::optional(*found) : std::nullopt;
  }

 private:
  // Odd, and between -2^47 and -2^46. So the sum or difference of two ids is no id, and nor is a
  // multiple or a fraction of one.
  int64_t unused_id() {
    constexpr uint64_t kLeast = uint64_t{1} << 46;
    while (true) {
      int64_t id = -static_cast<int64_t>(kLeast | random_() % kLeast | 1U);
      if (!by_id_.contains(id)) return id;
    }
  }

  std::map<Expression, int64_t> ids_;
  std::unordered_map<int64_t, const Expression*> by_id_;
  std::vector<int64_t> named_;
  std::mt19937_64 random_;  // NOLINT(cert-msc*): ids are the same in every run.
};

const Expression& find(int64_t id) {
  const Expression* expression = Table::instance().find(id);
  if (expression == nullptr) {
    fail(Code::kInvalidArgument, id, " is neither a size nor a symbolic dimension");
  }
  return *expression;
}

uint64_t magnitude(int64_t number) {
  return number < 0 ? -static_cast<uint64_t>(number) : static_cast<uint64_t>(number);
}

// Whether `large` is `small` times a factor of up to 2^14, give or take an offset. A larger factor
// leaves less room for the offset, so that few numbers qualify.
bool is_near_multiple(uint64_t large, uint64_t small) {
  constexpr uint64_t kMostFactor = 1U << 14U;
  constexpr uint64_t kMostOffset = 1U << 20U;
  uint64_t factor = (large + small / 2) / small;
  if (factor == 0 || factor > kMostFactor) return false;
  uint64_t multiple = factor * small;
  return std::max(large, multiple) - std::min(large, multiple) <= kMostOffset / factor;
}

// Modulo 2^64, by Newton's method. An odd number is its own inverse in the last 3 bits.
uint64_t inverse(uint64_t odd) {
  uint64_t result = odd;
  for (int bits = 3; bits < 64; bits *= 2) result *= 2 - odd * result;
  return result;
}

int64_t fold(Kind kind, int64_t a, int64_t b) {
  int64_t result = 0;
  bool overflow = false;
  if (kind == Kind::kAdd) overflow = __builtin_add_overflow(a, b, &result);
  if (kind == Kind::kSub) overflow = __builtin_sub_overflow(a, b, &result);
  if (kind == Kind::kMul) overflow = __builtin_mul_overflow(a, b, &result);
  if (kind == Kind::kMin) result = std::min(a, b);
  if (kind == Kind::kMax) result = std::max(a, b);
  if (kind == Kind::kFloorDivide) {
    if (b == 0) fail(Code::kInvalidArgument, "the size ", a, " is divided by 0");
    overflow = a == INT64_MIN && b == -1;
    if (!overflow) result = a / b - static_cast<int64_t>(a % b != 0 && (a < 0) != (b < 0));
  }
  // A number that strays among the ids would be taken for an expression.
  if (overflow || is_symbolic(result)) {
    fail(Code::kLimitExceeded, "size arithmetic on ", a, " and ", b, " overflows");
  }
  return result;
}

int64_t combine(Kind kind, int64_t a, int64_t b) {
  if (!is_symbolic(a) && !is_symbolic(b)) return fold(kind, a, b);
  validate(a);
  validate(b);
  return Table::instance().intern({kind, a, b});
}

}  // namespace

int64_t symbol(std::string_view name) {
  if (name.empty()) fail(Code::kInvalidArgument, "a symbol's name is empty");
  return Table::instance().intern({Kind::kSymbol, 0, 0, std::string(name)});
}

int64_t fresh_symbol(std::string_view name) {
  return Table::instance().intern({Kind::kSymbol, 0, 0, std::string(name)}, /*distinct=*/true);
}

bool is_symbol(int64_t dim) { return is_symbolic(dim) && find(dim).kind == Kind::kSymbol; }

void validate(int64_t dim) {
  if (is_symbolic(dim)) find(dim);
}

bool is_id(int64_t number) {
  return is_symbolic(number) && Table::instance().find(number) != nullptr;
}

std::optional<int64_t> symbol_behind(int64_t number) {
  uint64_t size = magnitude(number);
  if (size < kLeastSuspect) return std::nullopt;
  if (size <= -kFirstId && is_id(-static_cast<int64_t>(size))) return -static_cast<int64_t>(size);
  return Table::instance().find_named([&](int64_t symbol, const auto& is_id) {
    auto bits = static_cast<uint64_t>(number);
    auto id = static_cast<uint64_t>(symbol);
    return size % -id == 0 || is_near_multiple(size, -id) ||
           (number < 0 && is_near_multiple(-id, size)) || is_id(bits - id) || is_id(bits + id) ||
           is_id(id - bits) || is_id(bits * inverse(id));
  });
}

std::optional<int64_t> symbol_behind(double number) {
  if (double size = std::abs(number); size >= kLeastSuspect && size < 0x1p63) {
    if (auto symbol = symbol_behind(static_cast<int64_t>(number))) return symbol;
  }
  return Table::instance().find_named([&](int64_t symbol, const auto& /*is_id*/) {
    auto rounded = static_cast<float>(symbol);
    auto exact = static_cast<double>(symbol);
    // A factor or a numerator with no more digits than an f32.
    auto factor = static_cast<float>(number / exact);
    auto numerator = static_cast<float>(number * exact);
    return number == rounded || number == 1 / rounded ||
           (std::isnormal(factor) && number == factor * exact) ||
           (std::isnormal(numerator) && number == numerator / exact);
  });
}

// Only identity elements and 0 * n are folded. Without them no op could hand a symbol through.
int64_t add(int64_t a, int64_t b) {
  if (a == 0) return b;
  return b == 0 ? a : combine(Kind::kAdd, a, b);
}
int64_t sub(int64_t a, int64_t b) { return b == 0 ? a : combine(Kind::kSub, a, b); }
int64_t mul(int64_t a, int64_t b) {
  if (a == 0 || b == 0) return 0;
  if (a == 1) return b;
  return b == 1 ? a : combine(Kind::kMul, a, b);
}
int64_t floor_divide(int64_t a, int64_t b) {
  return b == 1 ? a : combine(Kind::kFloorDivide, a, b);
}
int64_t min(int64_t a, int64_t b) { return a == b ? a : combine(Kind::kMin, a, b); }
int64_t max(int64_t a, int64_t b) { return a == b ? a : combine(Kind::kMax, a, b); }

std::string to_string(int64_t dim) {
  constexpr size_t kMaxLength = 200;  // Shared subexpressions can make the text exponential.
  std::string text;
  std::vector<std::variant<int64_t, const char*>> pending = {dim};
  while (!pending.empty()) {
    if (text.size() > kMaxLength) return text + "...";
    auto item = pending.back();
    pending.pop_back();
    if (const auto* piece = std::get_if<const char*>(&item)) {
      text += *piece;
    } else if (int64_t part = std::get<int64_t>(item); !is_symbolic(part)) {
      append(text, part);
    } else if (const Expression& expression = find(part); expression.kind == Kind::kSymbol) {
      text += expression.name;
    } else {
      static constexpr const char* kOpening[] = {"", "(", "(", "(", "(", "min(", "max("};
      static constexpr const char* kBetween[] = {"", " + ", " - ", " * ", " // ", ", ", ", "};
      auto kind = static_cast<size_t>(expression.kind);
      pending.insert(pending.end(),
                     {")", expression.right, kBetween[kind], expression.left, kOpening[kind]});
    }
  }
  return text;
}

void collect_symbols(int64_t dim, std::vector<int64_t>& symbols) {
  std::unordered_set<int64_t> seen(symbols.begin(), symbols.end());
  std::vector<int64_t> pending = {dim};
  while (!pending.empty()) {
    int64_t part = pending.back();
    pending.pop_back();
    if (!is_symbolic(part) || !seen.insert(part).second) continue;
    const Expression& expression = find(part);
    if (expression.kind == Kind::kSymbol) {
      symbols.push_back(part);
    } else {
      pending.insert(pending.end(), {expression.right, expression.left});
    }
  }
}

int64_t Sizes::resolve(int64_t dim) {
  auto known = [&](int64_t part) { return !is_symbolic(part) || values_.contains(part); };
  auto value = [&](int64_t part) { return is_symbolic(part) ? values_.at(part) : part; };
  if (known(dim)) return value(dim);
  std::vector<int64_t> pending = {dim};
  while (!pending.empty()) {
    const Expression& expression = find(pending.back());
    if (expression.kind == Kind::kSymbol) {
      fail(Code::kInvalidArgument, "no input gives a size to the symbol ", expression.name);
    }
    if (!known(expression.left)) {
      pending.push_back(expression.left);
    } else if (!known(expression.right)) {
      pending.push_back(expression.right);
    } else {
      values_[pending.back()] =
          combine(expression.kind, value(expression.left), value(expression.right));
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
