#include "ops/control.h"

#include <algorithm>

#include "graph/closure.h"
#include "graph/walk.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

Tensors parameters_like(TensorSpan models) {
  Tensors parameters;
  for (const Tensor& x : models) parameters.push_back(parameter(x.type()));
  return parameters;
}

// A node's outputs are all strong.
Tensors all_strong(Tensors results) {
  for (Tensor& result : results) result = strong(result);
  return results;
}

Tensors record_control(Primitive primitive, TensorSpan inputs, const Closure& closure,
                       attr::Loop loop = {}) {
  if (closure.functions[0].result_types().empty()) return {};
  attr::Control control{{.recomputes = primitive == Primitive::kRecompute}, loop, {}, {}};
  attr::Contents& all = control.contents;
  for (const Function& function : closure.functions) {
    const attr::Contents& own = function.contents();
    all = {std::max(all.depth, own.depth + 1), all.calls_back || own.calls_back,
           all.draws || own.draws, all.recomputes || own.recomputes};
  }
  if (all.depth > kMostNestedBodies) {
    fail(Code::kLimitExceeded, "loops, branches and recomputations nest more than ",
         kMostNestedBodies, " deep");
  }
  control.first = closure.functions[0].as_body();
  if (closure.functions.size() > 1) control.second = closure.functions[1].as_body();
  return record_outputs(primitive, chained(inputs, closure.captures), pack(std::move(control)));
}

// What a body holds.
struct Survey {
  Survey(uint64_t since, TensorSpan parameters, TensorSpan results) {
    NodeIndex own;
    for (const Tensor& x : parameters) own.insert(&x.node(), 0);
    std::vector<bool> depends;
    auto visit = [&](Node& node, std::span<const int32_t> inputs) {
      bool is_own = own.find(&node) != NodeIndex::kAbsent;
      depends.push_back(is_own ||
                        std::ranges::any_of(inputs, [&](int32_t i) { return depends[i]; }));
      if (!is_own && inputs.empty()) may_be_differentiated |= may_have_gradient(node);
      bool is_product = node.primitive == Primitive::kDot || is_conv(node.primitive);
      if (is_product && depends.back()) products.push_back(node.output());
    };
    auto descend = [&](Node& node) { return node.epoch >= since && !node.is_computed(); };
    for (const Tensor& result : results) walk.from(result.node(), descend, visit);
  }

  static bool may_have_gradient(const Node& node) {
    return passes_gradients(node) &&
           (node.lineage.trainable || node.lineage.unbound || node.watched);
  }
  bool reads(const Tensor& x) const { return walk.number(x.node()) != NodeIndex::kAbsent; }

  Walk walk;
  Tensors products;  // Those that differ between iterations.
  bool may_be_differentiated = false;
};

}  // namespace

Type slice_type(const Tensor& x) { return {x.dtype(), IntSpan(x.shape()).subspan(1)}; }

Tensors chained(TensorSpan first, TensorSpan second) {
  Tensors all = first;
  all.append(second);
  return all;
}

Tensors scan(TensorSpan state, TensorSpan sliced, ScanOptions options, const Body& body) {
  uint64_t since = begin_epoch();
  Tensors parameters = parameters_like(state);
  for (const Tensor& x : sliced) parameters.push_back(parameter(slice_type(x)));
  return scan_recorded(since, parameters, body(parameters), state, sliced, options);
}

Tensors scan_recorded(uint64_t since, TensorSpan parameters, Tensors results, TensorSpan state,
                      TensorSpan sliced, ScanOptions options) {
  results = all_strong(std::move(results));
  Survey survey(since, parameters, results);
  Tensors inputs = state;
  Tensors used = parameters.first(state.size());
  for (size_t i = 0; i < sliced.size(); ++i) {
    if (!survey.reads(parameters[state.size() + i])) continue;
    inputs.push_back(sliced[i]);
    used.push_back(parameters[state.size() + i]);
  }
  size_t count = results.size();
  auto may_have_gradient = [](const Tensor& x) { return Survey::may_have_gradient(x.node()); };
  bool is_differentiable =
      survey.may_be_differentiated || std::ranges::any_of(inputs, may_have_gradient);
  if (options.saves == Saves::kAlways || (options.saves != Saves::kNever && is_differentiable)) {
    results.append(parameters.first(state.size()));
    results.append(survey.products);
  }
  attr::Loop loop{std::ssize(state), std::ssize(inputs) - std::ssize(state), options.length,
                  options.reverse, static_cast<int64_t>(results.size() - count)};
  Closure closure = close_over(since, used, {&results, 1}, Invariants::kMoveOut);
  return TensorSpan(record_control(Primitive::kScanLoop, inputs, closure, loop)).first(count);
}

Tensors while_loop(TensorSpan state, const Body& condition, const Body& body) {
  uint64_t since = begin_epoch();
  Tensors parameters = parameters_like(state);
  std::array results = {all_strong(body(parameters)), all_strong(condition(parameters))};
  Closure closure = close_over(since, parameters, results, Invariants::kMoveOut);
  return record_control(Primitive::kWhileLoop, state, closure, {.carried = std::ssize(state)});
}

Tensors cond(const Tensor& predicate, const Branch& if_true, const Branch& if_false) {
  uint64_t since = begin_epoch();
  std::array results = {all_strong(if_true()), all_strong(if_false())};
  TensorSpan inputs = {&predicate, 1};
  Closure closure = close_over(since, parameters_like(inputs), results, Invariants::kStayInside);
  return record_control(Primitive::kCond, inputs, closure);
}

Tensors recompute(const Branch& body) {
  uint64_t since = begin_epoch();
  Tensors results = all_strong(body());
  return record_control(Primitive::kRecompute, {},
                        close_over(since, {}, {&results, 1}, Invariants::kStayInside));
}

Tensors pruned_scan(const Node& loop, std::vector<bool> wanted) {
  auto control = loop.get<attr::Control>();
  auto [carried, sliced, length, reverse, saved] = control.loop;
  Function body(control.first);
  for (bool has_grown = true; has_grown;) {
    if (std::ranges::count(wanted, false) == 0) return {};
    std::vector<bool> read = body.parameters_read(wanted);
    has_grown = false;
    for (int64_t i = 0; i < carried; ++i) {
      if (read[i] && !wanted[i]) wanted[i] = has_grown = true;
    }
  }

  TensorSpan inputs = loop.inputs;
  uint64_t since = begin_epoch();
  Tensors all_parameters = body.new_parameters(carried + sliced);
  Tensors all_results = body.call(chained(all_parameters, inputs.subspan(carried + sliced)));
  Tensors state;
  Tensors parameters;
  Tensors results;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (!wanted[i]) continue;
    results.push_back(all_results[i]);
    if (i >= static_cast<size_t>(carried)) continue;
    state.push_back(inputs[i]);
    parameters.push_back(all_parameters[i]);
  }
  parameters.append(TensorSpan(all_parameters).subspan(carried));
  Tensors kept = scan_recorded(since, parameters, results, state, inputs.subspan(carried, sliced),
                               {length, reverse, Saves::kNever});
  Tensors outputs;
  const Tensor* next = kept.begin();
  for (bool is_wanted : wanted) outputs.push_back(is_wanted ? *next++ : Tensor());
  return outputs;
}

}  // namespace tenon::ops
