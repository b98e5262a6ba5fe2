#include "onnx/fold.h"

#include <algorithm>

#include "onnx/recorder.h"

namespace tenon::onnx {
namespace {

void fold_graph(Recorder& recorder, const Graph& graph, Values& constants, bool always_runs) {
  for (const GraphNode& node : graph.nodes) {
    bool is_constant =
        node.op->kind == Operator::Kind::kPure &&
        std::ranges::all_of(node.reads, [&](ValueId id) { return bool{constants[id]}; });
    for (const Attribute& attribute : node.attributes) {
      for (const Graph& body : attribute.graphs) fold_graph(recorder, body, constants, false);
      is_constant &= attribute.graphs.empty();
    }
    if (!is_constant) continue;
    try {
      Values results = recorder.record(node);
      for (size_t i = 0; i < results.size(); ++i) {
        if (node.outputs[i] != kAbsent) constants[node.outputs[i]] = results[i];
      }
    } catch (const Error& error) {
      if (always_runs || error.code() == Code::kCancelled) throw;
    }
  }
}

// The tensor that `x` is a view of. A view costs a run nothing, and its buffer could be large.
Tensor viewed(Tensor x) {
  while (!x.node().is_computed() && is_view(x.node().primitive)) x = Tensor(x.node().inputs[0]);
  return x;
}

}  // namespace

void fold_constants(const Work& work, Definition& definition, Choices choices) {
  Values stored = definition.constants;
  auto fold = [&](Recorder::Mode mode) {
    definition.constants = stored;
    Recorder recorder(work, definition, choices, mode);
    fold_graph(recorder, definition.graph, definition.constants, true);
  };
  fold(Recorder::Mode::kForRun);
  Tensors pending;
  Definition pruned = definition;
  prune(pruned);
  for (const Value& constant : pruned.constants) {
    if (constant.bytes) continue;  // Most readers take those.
    for (const Tensor& x : constant.tensors()) {
      if (Tensor own = viewed(x); !is_leaf(own.node().primitive)) pending.push_back(own);
    }
  }
  try {
    evaluate_and_confirm(work, pending);
  } catch (const Error& error) {
    if (error.code() != Code::kIndexOutOfRange) throw;
    fold(Recorder::Mode::kNodeByNode);  // It names the node, or leaves it to a branch that runs it.
    return prune(definition);
  }
  definition = std::move(pruned);
}

}  // namespace tenon::onnx
