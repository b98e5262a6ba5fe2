#include "runtime/callable.h"

#include <algorithm>

#include "graph/history.h"
#include "graph/walk.h"

namespace tenon {
namespace {

// What was recorded since the first of the placeholders is the function's own work.
Closure close_function(Device& device, TensorSpan inputs, TensorSpan outputs,
                       std::span<const Update> updates) {
  uint64_t since = inputs.empty() ? 0 : UINT64_MAX;
  for (const Tensor& input : inputs) since = std::min(since, input.node().epoch);
  Tensors results = outputs;
  for (const Update& update : updates) results.push_back(update.value);
  Function::trace(inputs, {});  // It refuses anything but distinct placeholders.
  std::lock_guard guard(device.graph_lock);
  return close_over(since, inputs, {&results, 1}, Invariants::kStayInside);
}

bool is_current(const Tensor& read) {
  return read.node().has_given_up_value() || read.node().variable->read().is(read);
}

}  // namespace

Callable::Callable(Device& device, TensorSpan inputs, TensorSpan results,
                   std::span<const Update> updates)
    : Callable(device, close_function(device, inputs, results, updates), inputs.size(), updates) {}

Callable::Callable(Device& device, Closure closure, size_t input_count,
                   std::span<const Update> updates)
    : function_(std::move(closure.functions[0])),
      input_count_(input_count),
      draws_from_capture_(closure.draws_from_capture) {
  for (const Update& update : updates) written_.push_back(update.variable);
  for (const Tensor& x : closure.captures) captures_.push_back(capture(device, x));
}

// A tensor that holds an old value of a variable, or has forgotten how it was computed, is a value
// like any other.
Callable::Capture Callable::capture(Device& device, const Tensor& x) {
  const Node& node = x.node();
  if (!node.lineage.from_variable) return {.value = x};
  if (node.primitive == Primitive::kRead && is_current(x)) {
    return {.variable = Ref<Variable>::share(node.variable)};
  }
  Capture capture{.value = x};
  bool can_repeat = true;
  auto visit = [&](Node& each, std::span<const int32_t> inputs) {
    if (each.primitive == Primitive::kRead) return capture.reads.push_back(each.output());
    can_repeat &= !each.lineage.from_variable || (!inputs.empty() && !each.is_ordered());
  };
  std::unique_lock guard(device.graph_lock);
  Walk().from(
      x.node(), [](Node& each) { return each.lineage.from_variable; }, visit);
  NodeIndex variables;
  for (const Tensor& read : capture.reads) {
    can_repeat = can_repeat && variables.find(read.node().variable) == NodeIndex::kAbsent;
    if (can_repeat) variables.insert(read.node().variable, 0);
  }
  if (can_repeat) capture.recipe = Function::trace_from_variables({&x, 1});
  guard.unlock();
  if (!can_repeat || !std::ranges::all_of(capture.reads, is_current)) return {.value = x};
  return capture;
}

Tensors Callable::captures(const State& state, bool history) const {
  Tensors values;
  for (const auto& [variable, value, recipe, reads] : captures_) {
    auto is_unchanged = [&](const Tensor& read) {
      return state(Ref<Variable>::share(read.node().variable)).is(read);
    };
    Tensor x = variable                                   ? state(variable)
               : std::ranges::all_of(reads, is_unchanged) ? value
                                                          : recipe->call({}, state)[0];
    values.push_back(history ? x : without_history(x));
  }
  return values;
}

// A symbol that a capture has too belongs to the graph around the function, and stays.
Function Callable::for_inputs(std::span<const Type> types) const {
  std::span<const Type> declared = function_.parameter_types();
  std::vector<int64_t> settled;
  for (const Type& type : declared.subspan(input_count_)) {
    for (int64_t dim : type.shape) dims::collect_symbols(dim, settled);
  }
  std::vector<std::pair<int64_t, int64_t>> sizes;
  for (size_t i = 0; i < types.size(); ++i) {
    const Shape& shape = declared[i].shape;
    for (size_t axis = 0; axis < std::min(shape.size(), types[i].shape.size()); ++axis) {
      if (!dims::is_symbol(shape[axis]) || std::ranges::count(settled, shape[axis]) > 0) continue;
      settled.push_back(shape[axis]);
      if (shape[axis] != types[i].shape[axis])
        sizes.emplace_back(shape[axis], types[i].shape[axis]);
    }
  }
  return sizes.empty() ? function_ : function_.with_sizes(sizes);
}

}  // namespace tenon
