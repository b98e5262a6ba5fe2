// Records an ONNX graph as Tenon's ops. The inputs may be placeholders with symbolic sizes, to make
// a program from, or a run's own tensors.
#pragma once

#include <set>

#include "onnx/graph.h"
#include "onnx/shape_values.h"

namespace tenon::onnx {

// Computes them, and throws now for a bad index that the device would report later.
void evaluate_and_confirm(const Work& work, TensorSpan tensors);

class Recorder {
 public:
  enum class Mode : uint8_t {
    kForProgram,  // It gathers what it assumes of sizes. Loops are never run.
    kForRun,
    kNodeByNode,  // For a run that computes each node at once, to find the one that fails.
  };

  Recorder(const Work& work, const Definition& definition, Choices choices, Mode mode);

  // An Error names the node. Both throw Undecided if they need what a placeholder stands for.
  Values record(const Graph& graph, std::span<const Value> inputs);
  Values record(const GraphNode& node);

  const Value& value(ValueId id) const { return is_constant(id) ? constants_[id] : values_[id]; }
  // None for kAbsent.
  Tensor tensor(ValueId id) const { return id == kAbsent ? Tensor() : value(id).tensor; }
  bool is_constant(ValueId id) const { return static_cast<bool>(constants_[id]); }

  // The elements of `x` as dimensions, if that takes no kernel.
  std::optional<Ints> try_dims(const Tensor& x) { return shape_values_.of(x); }
  // Ends a stage: computes these, and whatever later nodes share with them.
  void compute(TensorSpan tensors);

  void assume_at_most(int64_t a, int64_t b) { assume({a, b, false}); }
  void assume_equal(int64_t a, int64_t b) { assume({a, b, true}); }
  // `x`, on condition that all that was required or assumed of sizes holds, even by nodes that no
  // output reads.
  Tensor with_assumptions(Tensor x) const;

  Prepared& prepared() const { return *definition_.prepared; }
  const Work& work() const { return work_; }
  const Choices choices;
  const Mode mode;
  // The graphs that could not be a primitive's body. Trying again would take time exponential in
  // their depth.
  std::set<std::pair<const Graph*, Primitive>> attempts;
  Tensor key;                            // The random one, if the graph draws.
  const GraphNode* undecided = nullptr;  // The last node that threw Undecided.

 private:
  void assume(const attr::CheckSize& check);
  void set(ValueId id, Value value);
  void finish(const GraphNode& node, Values& results);
  std::string describe_inputs(const GraphNode& node) const;

  const Work& work_;
  const Definition& definition_;
  const Values& constants_;
  Values values_;
  std::vector<ValueId> in_this_stage_;  // The values that were set since the last one ended.
  std::vector<bool> is_in_this_stage_;
  ShapeValues shape_values_;
  Tensors recorded_;  // For a program.
};

}  // namespace tenon::onnx
