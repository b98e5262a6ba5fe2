#include "base/dim_table.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <random>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/os.h"

namespace tenon::dims {
namespace {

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

struct ByMeaning {
  bool operator()(const Expression& a, const Expression& b) const {
    return std::tie(a.kind, a.left, a.right, a.name, a.terms) <
           std::tie(b.kind, b.left, b.right, b.name, b.terms);
  }
};

// Process-wide, like the handle table, because an id is a bare number that names no device.
struct Table {
  // It is made under the lock that a fork takes. A static's guard could be held across one.
  static Table& instance() {
    static constinit std::atomic<Table*> table{nullptr};
    if (Table* made = table.load(std::memory_order_acquire)) return *made;
    std::lock_guard lock(table_mutex);
    if (table == nullptr) table = new Table;
    return *table;
  }

  // Odd, and between -2^47 and -2^46. So the sum or difference of two ids is no id, and nor is a
  // multiple or a fraction of one.
  int64_t unused_id() {
    constexpr uint64_t kLeast = uint64_t{1} << 46;
    while (true) {
      int64_t id = -static_cast<int64_t>(kLeast | random() % kLeast | 1U);
      if (!by_id.contains(id)) return id;
    }
  }

  std::set<Expression, ByMeaning> expressions;
  std::unordered_map<int64_t, const Expression*> by_id;
  std::vector<int64_t> exposed;
  std::mt19937_64 random;  // NOLINT(cert-msc*): ids are the same in every run.
};

const Expression* find_expression(int64_t id) {
  Table& table = Table::instance();
  std::lock_guard lock(table_mutex);
  auto found = table.by_id.find(id);
  return found != table.by_id.end() ? found->second : nullptr;
}

}  // namespace

bool Monomial::operator<(const Monomial& other) const {
  if (factors.size() != other.factors.size()) return factors.size() > other.factors.size();
  return std::ranges::lexicographical_compare(factors, other.factors, {}, &Expression::age,
                                              &Expression::age);
}

int64_t intern(Expression expression, bool distinct) {
  Table& table = Table::instance();
  std::lock_guard lock(table_mutex);
  expression.age = table.expressions.size();
  if (distinct) expression.left = std::ssize(table.expressions) + 1;
  if (auto found = table.expressions.find(expression); found != table.expressions.end()) {
    return found->id;
  }
  if (expression.age == kMaxExpressions) {
    fail(Code::kLimitExceeded, "more than ", kMaxExpressions, " dimension expressions");
  }
  expression.id = table.unused_id();
  auto entry = table.expressions.insert(std::move(expression)).first;
  try {
    table.by_id.emplace(entry->id, &*entry);
  } catch (...) {
    table.expressions.erase(entry);
    throw;
  }
  return entry->id;
}

const Expression& expression_of(int64_t id) {
  const Expression* expression = find_expression(id);
  if (expression == nullptr) {
    fail(Code::kInvalidArgument, id, " is neither a size nor a symbolic dimension");
  }
  return *expression;
}

bool is_id(int64_t number) { return is_symbolic(number) && find_expression(number) != nullptr; }

size_t expression_count() {
  Table& table = Table::instance();
  std::lock_guard lock(table_mutex);
  return table.expressions.size();
}

void expose(int64_t symbol) {
  Table& table = Table::instance();
  std::lock_guard lock(table_mutex);
  if (std::ranges::count(table.exposed, symbol) == 0) table.exposed.push_back(symbol);
}

std::optional<int64_t> find_exposed(const std::function<bool(int64_t, const IdTest&)>& matches) {
  Table& table = Table::instance();
  std::lock_guard lock(table_mutex);
  IdTest is_id = [&](uint64_t bits) { return table.by_id.contains(static_cast<int64_t>(bits)); };
  auto found = std::ranges::find_if(table.exposed, [&](int64_t id) { return matches(id, is_id); });
  return found != table.exposed.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace tenon::dims
