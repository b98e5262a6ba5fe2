#include "runtime/profile.h"

#include <algorithm>

namespace tenon {
namespace {

// Each new shape makes new kernels. Those past this many share a row, so the table is bounded too.
constexpr size_t kMostKernels = 4096;

// "12.345", without the locale's help.
std::string thousandths(int64_t value) {
  return concat(value / 1000, ".", concat(1000 + value % 1000).substr(1));
}

std::string right_aligned(const std::string& text) {
  constexpr size_t kWidth = 12;
  return std::string(kWidth - std::min(kWidth - 1, text.size()), ' ') + text;
}

}  // namespace

void Profile::time(Backend& backend, const Plan& plan, Bindings bindings) {
  std::vector<int64_t> nanoseconds(plan.steps.size());
  bindings.step_nanoseconds = nanoseconds.data();
  Clock::time_point start = Clock::now();
  backend.run(plan, bindings);
  try {
    record(plan, start, nanoseconds);
  } catch (const std::bad_alloc&) {
    return;  // The run may have overwritten variables, so it must not fail now.
  }
}

void Profile::record(const Plan& plan, Clock::time_point start,
                     const std::vector<int64_t>& nanoseconds) {
  std::lock_guard guard(mutex_);
  size_t thread = 0;
  if (events_.size() < kMostEvents) {
    thread = threads_.try_emplace(std::this_thread::get_id(), threads_.size()).first->second;
  }
  int64_t now = std::chrono::nanoseconds(start - origin_).count();
  for (size_t step = 0; step < nanoseconds.size(); now += nanoseconds[step++]) {
    const std::string& summary = plan.steps[step].kernel->summary;
    bool has_row = totals_.size() < kMostKernels || totals_.contains(summary);
    auto& [kernel, total] =
        *(has_row ? totals_.try_emplace(summary) : totals_.try_emplace("others")).first;
    total.launches += 1;
    total.nanoseconds += nanoseconds[step];
    if (events_.size() < kMostEvents) events_.push_back({&kernel, thread, now, nanoseconds[step]});
  }
}

std::string Profile::report(ProfileFormat format) const {
  std::lock_guard guard(mutex_);
  return format == ProfileFormat::kTable ? table() : trace();
}

void Profile::clear() {
  std::lock_guard guard(mutex_);
  events_ = {};
  totals_.clear();
  threads_.clear();
}

std::string Profile::table() const {
  std::vector<const Totals::value_type*> rows;
  for (const auto& row : totals_) rows.push_back(&row);
  std::ranges::stable_sort(rows, {}, [](const auto* row) { return -row->second.nanoseconds; });
  std::string text = concat(right_aligned("total us"), right_aligned("launches"),
                            right_aligned("mean us"), "  kernel\n");
  for (const auto* row : rows) {
    auto [launches, nanoseconds] = row->second;
    text += concat(right_aligned(thousandths(nanoseconds)), right_aligned(concat(launches)),
                   right_aligned(thousandths(nanoseconds / launches)), "  ", row->first, "\n");
  }
  return text;
}

// A summary holds only the library's own names and numbers, so it needs no escaping.
std::string Profile::trace() const {
  std::string text = R"({"traceEvents":[)";
  for (const Event& event : events_) {
    text += concat(&event == events_.data() ? "\n" : ",\n", R"({"name":")", *event.kernel,
                   R"(","ph":"X","pid":0,"tid":)", event.thread, R"(,"ts":)",
                   thousandths(event.start), R"(,"dur":)", thousandths(event.nanoseconds), "}");
  }
  return text + "\n]}\n";
}

}  // namespace tenon
