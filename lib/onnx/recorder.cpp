#include "onnx/recorder.h"

#include <algorithm>
#include <set>

#include "graph/sizes.h"
#include "graph/walk.h"
#include "onnx/limits.h"
#include "onnx/node.h"
#include "onnx/proto.h"
#include "ops/shape.h"
#include "runtime/evaluate.h"

namespace tenon::onnx {
namespace {

// The pending work beneath the views of `x`, or none if repeating it would cost next to nothing.
// Needs the graph lock.
Tensor costly_part(Tensor x) {
  constexpr int kMostCheapNodes = 256;
  auto is_pending = [](const Node& node) {
    return !node.is_computed() && !is_leaf(node.primitive);
  };
  while (is_pending(x.node()) && (is_view(x.node().primitive) || is_identity(x.node().primitive))) {
    x = Tensor(x.node().inputs[0]);
  }
  if (!is_pending(x.node())) return {};
  int count = 0;
  bool is_costly = false;
  auto descend = [&](Node& node) {
    is_costly |= !is_small(node.type) || has_bodies(node.primitive) || ++count > kMostCheapNodes;
    return !is_costly && is_pending(node);
  };
  Walk().from(x.node(), descend, [](Node&, std::span<const int32_t>) {});
  return is_costly ? x : Tensor();
}

}  // namespace

void evaluate_and_confirm(const Work& work, TensorSpan tensors) {
  evaluate_only(work, tensors);
  for (const Tensor& x : tensors) work.device.backend().confirm(*buffer_of(work, x));
}

Recorder::Recorder(const Work& work, const Definition& definition, Choices own_choices,
                   Mode own_mode)
    : choices(own_choices),
      mode(own_mode),
      work_(work),
      definition_(definition),
      constants_(definition.constants),
      values_(constants_.size()),
      is_in_this_stage_(constants_.size()),
      shape_values_(work.device) {}

Values Recorder::record(const Graph& graph, std::span<const Value> inputs) {
  if (inputs.size() != graph.inputs.size()) {
    fail(Code::kFileError, "its graph has ", graph.inputs.size(), " inputs, and not ",
         inputs.size());
  }
  for (size_t i = 0; i < inputs.size(); ++i) set(graph.inputs[i], inputs[i]);
  for (const GraphNode& node : graph.nodes) {
    Values results = record(node);
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      if (node.outputs[i] != kAbsent) set(node.outputs[i], std::move(results[i]));
    }
    for (ValueId id : node.dying) values_[id] = {};
  }
  Values outputs;
  for (const Declared& output : graph.outputs) outputs.push_back(value(output.value));
  return outputs;
}

Values Recorder::record(const GraphNode& node) try {
  work_.cancellation.check();
  Values results = node.op->record(OnnxNode(*this, node)).values;
  if (node.shortcut) {
    Value recovered = node.shortcut(*this);
    if (recovered && recovered.tensor.type() == results[0].tensor.type()) results[0] = recovered;
  }
  finish(node, results);
  return results;
} catch (const Undecided&) {
  undecided = &node;
  throw;
} catch (const Error& error) {
  if (error.code() == Code::kCancelled) throw;
  fail(error.code(), describe(node, definition_), describe_inputs(node), ": ", error.what());
}

void Recorder::finish(const GraphNode& node, Values& results) {
  for (size_t i = results.size(); i < node.outputs.size(); ++i) {
    if (node.outputs[i] == kAbsent) continue;
    fail(Code::kUnsupported, "output ", i, " is read, and the op gives only ", results.size());
  }
  results.resize(node.outputs.size());
  Tensors tensors;
  for (size_t i = 0; i < results.size(); ++i) {
    Value& result = results[i];
    if (node.outputs[i] == kAbsent) result = {};
    if (result.tensor) result.tensor = ops::strong(result.tensor);
    if (mode != Mode::kForRun) tensors.append(result.tensors());
  }
  // The ops that take a narrow type and do not say what they give only move elements.
  if (!node.inputs.empty() && node.inputs[0] != kAbsent && !results.empty()) {
    const Value& first = value(node.inputs[0]);
    if (first.stated && results[0].tensor && !results[0].stated &&
        results[0].tensor.dtype() == first.stated->dtype) {
      results[0].stated = first.stated;
    }
  }
  auto is_unbound = [](const Tensor& x) { return x.node().lineage.unbound; };
  if (mode == Mode::kForProgram) {
    recorded_.append(tensors);
    if (std::ssize(recorded_) > 4 * kMostNodes) throw Undecided();  // Loops have been unrolled.
  } else if (mode == Mode::kNodeByNode && std::ranges::none_of(tensors, is_unbound)) {
    evaluate_and_confirm(work_, tensors);
  }
}

void Recorder::set(ValueId id, Value value) {
  values_[id] = std::move(value);
  if (!is_in_this_stage_[id]) in_this_stage_.push_back(id);
  is_in_this_stage_[id] = true;
}

std::string Recorder::describe_inputs(const GraphNode& node) const {
  constexpr size_t kMostShown = 8;
  std::string text;
  for (ValueId id : std::span(node.inputs).first(std::min(node.inputs.size(), kMostShown))) {
    if (id == kAbsent) continue;
    const Value& input = value(id);
    text += concat(text.empty() ? ", of " : ", ", in_quotes(definition_.names[id]), " ",
                   input.tensor     ? concat(input.tensor)
                   : input.sequence ? concat("a sequence of ", input.sequence->size())
                                    : "none");
  }
  return node.inputs.size() > kMostShown ? text + " and more" : text;
}

void Recorder::compute(TensorSpan tensors) {
  if (std::ranges::any_of(tensors, [](const Tensor& x) { return x.node().lineage.unbound; })) {
    throw Undecided();
  }
  Tensors roots = tensors;
  std::unique_lock guard(work_.device.graph_lock);
  if (std::ranges::any_of(tensors, [](const Tensor& x) { return bool{costly_part(x)}; })) {
    for (ValueId id : std::exchange(in_this_stage_, {})) {
      is_in_this_stage_[id] = false;
      for (const Tensor& x : values_[id].tensors()) {
        if (x.node().lineage.unbound) continue;
        if (Tensor part = costly_part(x)) roots.push_back(part);
      }
    }
  }
  guard.unlock();
  shape_values_.forget();
  evaluate_only(work_, roots);
}

void Recorder::assume(const attr::CheckSize& check) {
  if (dims::is_symbolic(check.a) || dims::is_symbolic(check.b)) {
    return shape_values_.assumptions.push_back(check);
  }
  dims::Sizes none;
  check_size(check, none);
}

Tensor Recorder::with_assumptions(Tensor x) const {
  std::set<std::tuple<int64_t, int64_t, bool>> seen;
  auto add = [&](const attr::CheckSize& check) {
    if (!seen.emplace(check.a, check.b, check.exact).second) return;
    x = check.exact ? require_equal(x, check.a, check.b) : require_at_most(x, check.a, check.b);
  };
  auto visit = [&](Node& node, std::span<const int32_t>) {
    if (node.primitive == Primitive::kCheckSize) add(node.get<attr::CheckSize>());
  };
  Walk walk;  // It takes no lock, since an unbound node is never computed and so keeps its inputs.
  for (const Tensor& root : recorded_) {
    walk.from(
        root.node(), [](Node& node) { return node.lineage.unbound; }, visit);
  }
  std::ranges::for_each(shape_values_.assumptions, add);
  return x;
}

}  // namespace tenon::onnx
