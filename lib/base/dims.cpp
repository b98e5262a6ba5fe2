#include "base/dims.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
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
    int64_t id = kLastId - static_cast<int64_t>(by_id_.size());
    if (distinct) expression.left = id;
    if (auto found = ids_.find(expression); found != ids_.end()) return found->second;
    if (by_id_.size() == kMaxExpressions) {
      fail(Code::kLimitExceeded, "more than ", kMaxExpressions, " dimension expressions");
    }
    if (by_id_.size() == by_id_.capacity()) by_id_.reserve(2 * by_id_.size() + 16);
    by_id_.push_back(&ids_.emplace(std::move(expression), id).first->first);
    return id;
  }

  const Expression& find(int64_t id) {
    std::lock_guard lock(table_mutex);
    auto index = static_cast<size_t>(kLastId - id);
    if (index >= by_id_.size()) {
      fail(Code::kInvalidArgument, id, " is neither a size nor a symbolic dimension");
    }
    return *by_id_[index];
  }

 private:
  std::map<Expression, int64_t> ids_;
  std::vector<const Expression*> by_id_;
};

const Expression& find(int64_t id) { return Table::instance().find(id); }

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
          fold(expression.kind, value(expression.left), value(expression.right));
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
