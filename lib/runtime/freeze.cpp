#include "runtime/freeze.h"

#include <algorithm>

#include "graph/walk.h"
#include "runtime/evaluate.h"

namespace tenon {
namespace {

// Whether a node's value can differ from run to run.
bool varies(const Node& node) { return node.lineage.unbound || node.lineage.from_variable; }

// Views and converted scalars cost a run nothing, and a buffer for one could be large.
bool is_worth_folding(const Node& node) {
  if (varies(node) || node.is_computed() || is_leaf(node.primitive) || is_view(node.primitive)) {
    return false;
  }
  return node.primitive != Primitive::kElementwise || node.opcode != Opcode::kCast ||
         !is_leaf(node.inputs[0].node().primitive) || node.inputs[0].node().is_computed();
}

// The ordered ops that wait for a program, and whose placeholders are all among `inputs`. Whether
// anything reads such an op may differ between processes that must all run it.
Tensors ordered_over(Device& device, TensorSpan inputs) {
  enum Needs : uint8_t { kInput = 1, kOtherPlaceholder = 2 };
  std::vector<uint8_t> needs;
  auto visit = [&](Node& node, std::span<const int32_t> operands) {
    uint8_t own = 0;
    if (node.primitive == Primitive::kPlaceholder) {
      own = std::ranges::any_of(inputs, [&](const Tensor& x) { return &x.node() == &node; })
                ? kInput
                : kOtherPlaceholder;
    }
    for (int32_t operand : operands) own |= needs[operand];
    needs.push_back(own);
  };
  auto descend = [](Node& node) { return node.lineage.unbound; };
  Tensors candidates = device.ordered.unbound();
  Tensors taken;
  Walk walk;  // It takes no lock, since an unbound node is never computed and so keeps its inputs.
  for (const Tensor& op : candidates) {
    if (needs[walk.from(op.node(), descend, visit)] == kInput) taken.push_back(op);
  }
  return taken;
}

// Returns the ordered custom ops that it met on the way, in recording order.
Tensors fold_constants(const Work& work, TensorSpan roots) {
  Tensors constants;
  Tensors ordered;
  auto descend = [](Node& node) {
    return varies(node) || (!node.is_computed() && !is_worth_folding(node));
  };
  auto visit = [&](Node& node, std::span<const int32_t>) {
    if (is_worth_folding(node)) constants.push_back(node.output());
    if (node.is_ordered()) ordered.push_back(node.output());
  };
  Walk walk;
  std::unique_lock guard(work.device.graph_lock);
  for (const Tensor& root : roots) walk.from(root.node(), descend, visit);
  guard.unlock();
  // A constant may be the detached result of an ordered op, which must not overtake earlier ones.
  if (std::ranges::any_of(constants, [](const Tensor& x) { return x.node().unlimited.load(); })) {
    work.device.ordered.drain([&](const Tensor& op) {
      bool is_programs =
          std::ranges::any_of(ordered, [&](const Tensor& own) { return own.is(op); });
      // It has left the queue, so nothing may cancel it.
      if (!is_programs) evaluate_only(work.device, {&op, 1});
    });
  }
  evaluate_only(work, constants);
  std::ranges::sort(ordered, {}, [](const Tensor& op) { return op.node().scalar.bits(); });
  return ordered;
}

class Freezer {
 public:
  explicit Freezer(TensorSpan inputs) {
    for (const Tensor& input : inputs) {
      auto position = static_cast<int32_t>(graph.placeholders.size());
      if (input.node().primitive != Primitive::kPlaceholder) {
        fail(Code::kInvalidArgument, "inputs[", position, "], ", input, ", is not a placeholder");
      }
      if (positions_.find(&input.node()) != NodeIndex::kAbsent) {
        fail(Code::kInvalidArgument, "inputs[", position, "] is the same placeholder as inputs[",
             positions_.find(&input.node()), "]");
      }
      positions_.insert(&input.node(), position);
      graph.placeholders.push_back({input.type()});
    }
  }

  int32_t add(const Tensor& root) {
    return walk_.from(
        root.node(), [](Node& node) { return varies(node) || !node.is_computed(); },
        [&](Node& node, std::span<const int32_t> inputs) { visit(node, inputs); });
  }

  // The plan's input that holds a variable, or -1.
  int32_t input_of(const Variable& variable) const { return variables_.find(&variable); }

  FrozenGraph graph;

 private:
  void visit(Node& node, std::span<const int32_t> inputs) {
    auto input = static_cast<int32_t>(graph.constants.size());
    bool given = true;
    if (node.primitive == Primitive::kPlaceholder) {
      add_placeholder(node, input);
    } else if (node.primitive == Primitive::kRead) {
      add_read(node, input);
    } else if (node.is_computed() && inputs.empty()) {
      add_constant(node);
    } else {
      given = false;
      if (node.primitive == Primitive::kScalar) add_scalar(node);
      if (node.primitive == Primitive::kBindSize) graph.sizes_from_data.push_back(node.output());
    }
    graph.records.add_node(node, inputs, given);
  }

  void add_placeholder(const Node& node, int32_t input) {
    int32_t position = positions_.find(&node);
    if (position == NodeIndex::kAbsent) {
      fail(Code::kInvalidArgument, "the graph reads a placeholder, ", node.type,
           ", that is not among the inputs");
    }
    graph.placeholders[position].input = input;
    graph.constants.emplace_back();
  }

  void add_read(const Node& node, int32_t input) {
    if (input_of(*node.variable) != NodeIndex::kAbsent) {
      fail(Code::kInvalidArgument, "the graph holds two versions of the variable ", node.type,
           ", which was assigned while it was being recorded; detach one to make it a constant");
    }
    variables_.insert(node.variable, input);
    graph.reads.push_back({Ref<Variable>::share(node.variable), static_cast<uint32_t>(input)});
    graph.constants.emplace_back();
  }

  void add_scalar(const Node& node) {
    if (node.lineage.from_variable) {
      fail(Code::kInvalidArgument,
           "the graph holds a size or a gradient that was taken from a variable when it was "
           "recorded, and that no run can take again; detach it to make it a constant");
    }
    graph.scalars.push_back(node.scalar);
  }

  void add_constant(const Node& node) {
    if (node.lineage.from_variable) {
      fail(Code::kInvalidArgument, "the graph holds a value, ", node.type,
           ", that was computed from a variable and can no longer be recomputed; record it again "
           "without reading it, or detach it to make it a constant");
    }
    graph.constants.insert(graph.constants.end(), node.buffers.begin(), node.buffers.end());
  }

  Walk walk_;
  NodeIndex positions_;
  NodeIndex variables_;
};

}  // namespace

Tensor unfreezable_zero() {
  Tensor zero = 0;
  zero.node().lineage.from_variable = true;
  return zero;
}

FrozenGraph freeze(const Work& work, TensorSpan inputs, TensorSpan outputs,
                   std::span<const Update> updates) {
  Freezer freezer(inputs);
  FrozenGraph& graph = freezer.graph;
  Tensors roots = outputs;
  for (const Update& update : updates) roots.push_back(update.value);
  Tensors wanted = roots;
  wanted.append(ordered_over(work, inputs));
  Tensors ordered = fold_constants(work, wanted);

  std::vector<int32_t> numbers;
  std::unique_lock guard(work.device.graph_lock);
  for (const Tensor& op : ordered) freezer.add(op);
  for (const Tensor& root : roots) numbers.push_back(freezer.add(root));
  guard.unlock();
  work.device.ordered.remove(ordered);
  graph.has_ordered_ops = !ordered.empty();

  for (size_t i = 0; i < outputs.size(); ++i) {
    graph.records.add_result(numbers[i], outputs[i].index());
    graph.output_types.push_back(outputs[i].type());
  }
  for (size_t i = 0; i < updates.size(); ++i) {
    const auto& [variable, value] = updates[i];
    graph.records.add_result(numbers[outputs.size() + i], value.index(),
                             freezer.input_of(*variable));
    graph.written.push_back(variable);
  }
  return std::move(graph);
}

}  // namespace tenon
