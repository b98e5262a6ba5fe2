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

// What a graph has that its program must take care of before it is frozen.
struct Survey {
  Tensors constants;  // To compute once.
  Tensors ordered;    // In recording order.
  // Those of `constants` that hold a draw whose key is constant and not detached. A draw that the
  // user has computed is data, and so is one that only goes into another key.
  Tensors fixed_draws;
  bool repeats_a_draw = false;
};

Survey survey(Device& device, TensorSpan roots) {
  Survey found;
  std::vector<bool> holds_draw;
  auto descend = [](Node& node) { return varies(node) || !node.is_computed(); };
  auto visit = [&](Node& node, std::span<const int32_t> inputs) {
    bool holds = node.holds_draw;
    if (node.primitive == Primitive::kRandomBits && !node.is_computed()) {
      holds = !varies(node) && !node.lineage.detached;
    } else if (node.primitive != Primitive::kDetach && node.primitive != Primitive::kRandomBits) {
      holds |= std::ranges::any_of(inputs, [&](int32_t input) { return holds_draw[input]; });
    }
    holds_draw.push_back(holds);
  };
  Walk draws;
  Walk walk;
  auto stops_at_constants = [&](Node& node) { return descend(node) && !is_worth_folding(node); };
  auto collect = [&](Node& node, std::span<const int32_t>) {
    if (node.is_ordered()) found.ordered.push_back(node.output());
    if (!is_worth_folding(node)) return;
    found.constants.push_back(node.output());
    if (holds_draw[draws.number(node)]) found.fixed_draws.push_back(node.output());
  };
  std::lock_guard guard(device.graph_lock);
  for (const Tensor& root : roots) {
    int32_t number = draws.from(root.node(), descend, visit);
    found.repeats_a_draw |= holds_draw[number];
    walk.from(root.node(), stops_at_constants, collect);
  }
  std::ranges::sort(found.ordered, {}, [](const Tensor& op) { return op.node().scalar.bits(); });
  return found;
}

void fold_constants(const Work& work, const Survey& found) {
  // A constant may be the detached result of an ordered op, which must not overtake earlier ones.
  auto may_call_back = [](const Tensor& x) { return x.node().unlimited.load(); };
  if (std::ranges::any_of(found.constants, may_call_back)) run_ordered(work.device);
  evaluate_only(work, found.constants);
  std::lock_guard guard(work.device.graph_lock);
  for (const Tensor& draw : found.fixed_draws) draw.node().holds_draw = true;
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
    graph.has_joint_ops |= !given && node.is_joint();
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
           ", that was computed from a variable and can no longer be recomputed, because it "
           "was read or its chain passed the pending limits; record it again without reading it, "
           "raise those limits, or detach it to make it a constant");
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
                   std::span<const Update> updates, OrderedQueue::Claim& claim) {
  Freezer freezer(inputs);
  FrozenGraph& graph = freezer.graph;
  Tensors roots = outputs;
  for (const Update& update : updates) roots.push_back(update.value);
  Tensors wanted = roots;
  wanted.append(ordered_over(work, inputs));
  Survey found = survey(work.device, wanted);
  if (found.repeats_a_draw && !updates.empty()) {
    fail(Code::kInvalidArgument,
         "the program has updates, and a random draw, such as dropout's, whose key is constant, so "
         "every run would draw the same numbers; take the key from a variable with random_next, "
         "or detach the key if that is meant");
  }
  claim.take(found.ordered);
  fold_constants(work, found);

  std::vector<int32_t> numbers;
  std::unique_lock guard(work.device.graph_lock);
  for (const Tensor& op : found.ordered) freezer.add(op);
  for (const Tensor& root : roots) numbers.push_back(freezer.add(root));
  guard.unlock();
  graph.has_ordered_ops = !found.ordered.empty();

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
