#include "graph/replay.h"

#include <algorithm>
#include <unordered_set>

#include "graph/walk.h"

namespace tenon {

Replay::Replay(const Tensor& x, std::string_view name) : result_index_(x.index()) {
  auto refuse = [&](std::string_view cause) {
    fail(Code::kInvalidArgument, name, " cannot follow the variables that it comes from, because ",
         cause, "; detach that to make it a constant");
  };
  std::unordered_set<const Variable*> variables;
  auto is_constant = [&](int32_t step) { return static_cast<bool>(steps_[step].constant); };
  auto visit = [&](Node& node, std::span<const int32_t> inputs) {
    if (node.primitive == Primitive::kRead) {
      if (!variables.insert(node.variable).second) refuse("it holds an old value of one");
      steps_.push_back({.variable = Ref<Variable>::share(node.variable)});
    } else if (node.lineage.from_variable && inputs.empty()) {
      refuse("it is or holds a value that was computed before this call");
    } else if (std::ranges::all_of(inputs, is_constant)) {
      steps_.push_back({.constant = Ref<Node>::share(&node)});
    } else if (node.is_ordered()) {
      refuse("it holds an ordered custom op, which runs only once");
    } else {
      steps_.push_back(op_step(node, inputs));
    }
  };
  auto descend = [](const Node& node) { return node.lineage.from_variable; };
  Walk().from(x.node(), descend, visit);
}

Replay::Step Replay::op_step(const Node& node, std::span<const int32_t> inputs) {
  // A watch belongs to one node, so its copy is a plain identity.
  bool is_watch = node.primitive == Primitive::kWatch;
  Step step{.primitive = is_watch ? Primitive::kStopGradient : node.primitive,
            .opcode = node.opcode,
            .operand_dtype = node.operand_dtype,
            .weak = node.weak,
            .attributes = node.attributes};
  for (size_t i = 0; i < node.output_count(); ++i) step.types.push_back(node.type_of(i));
  for (size_t i = 0; i < inputs.size(); ++i) {
    step.operands.push_back({inputs[i], node.inputs[i].index()});
  }
  return step;
}

Tensor Replay::record_op(const Step& step, Tensors operands) {
  Tensor op = record_outputs(step.primitive, std::move(operands), step.types, step.attributes)[0];
  Node& node = op.node();
  node.opcode = step.opcode;
  node.operand_dtype = step.operand_dtype;
  node.weak = step.weak;
  if (step.primitive == Primitive::kCustom) node.unlimited = true;
  return op;
}

Tensor Replay::record() const {
  Tensors recorded;
  for (const Step& step : steps_) {
    if (step.constant) {
      recorded.push_back(Tensor(step.constant));
    } else if (step.variable) {
      recorded.push_back(step.variable->read());
    } else {
      Tensors operands;
      for (auto [from, index] : step.operands) {
        operands.push_back(recorded[from].node().output(index));
      }
      recorded.push_back(record_op(step, std::move(operands)));
    }
  }
  return recorded.back().node().output(result_index_);
}

}  // namespace tenon
