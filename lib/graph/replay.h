// A small graph, kept so that it can be recorded again over the variables' present values.
#pragma once

#include <string_view>
#include <vector>

#include "graph/variable.h"

namespace tenon {

// Immutable. It holds no read, and evaluating the original later makes no difference to it.
class Replay {
 public:
  // Needs the graph lock. Throws, calling `x` by `name`, if it took something from a variable that
  // cannot be taken again.
  Replay(const Tensor& x, std::string_view name);

  Tensor record() const;

 private:
  struct Output {
    int32_t step;
    uint32_t index;
  };

  // A node that depends on no variable, or a variable, or else an op over earlier steps.
  struct Step {
    Ref<Node> constant = {};
    Ref<Variable> variable = {};
    Primitive primitive = {};
    Opcode opcode = {};
    DType operand_dtype = {};
    bool weak = false;
    Attributes attributes = {};
    std::vector<Type> types = {};
    std::vector<Output> operands = {};
  };

  static Step op_step(const Node& node, std::span<const int32_t> inputs);
  static Tensor record_op(const Step& step, Tensors operands);

  std::vector<Step> steps_;  // Operands first, and the result last.
  uint32_t result_index_;
};

}  // namespace tenon
