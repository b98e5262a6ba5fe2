// Questions about how a graph makes its values. Each gives kAbsent for "no", and takes that too, so
// a pattern is a chain of them with one test at its end.
#pragma once

#include <unordered_map>

#include "onnx/graph.h"
#include "runtime/work.h"

namespace tenon::onnx {

class Matcher {
 public:
  using Pair = std::pair<ValueId, ValueId>;

  Matcher(const Work& work, const Values& constants, const Graph& graph);

  // The node that makes a value, if it is such an op.
  const GraphNode* node(ValueId id, std::string_view op) const;
  ValueId input(ValueId id, std::string_view op, size_t index = 0) const;
  // The two operands of such an op, in both orders.
  std::array<Pair, 2> either_way(ValueId id, std::string_view op) const;
  // The operand of such an op that is not that number.
  ValueId beside(ValueId id, std::string_view op, double number) const;
  // The value before a cast to a float, or else itself.
  ValueId before_cast(ValueId id) const;

  // A value that is another times a constant. Any value is itself times 1.
  struct Scaled {
    ValueId value;
    double factor;
  };
  Scaled scaled(ValueId id) const;
  // The value of which it is that multiple.
  ValueId times(ValueId id, double factor) const;

  // NaN unless it is a constant of one element.
  double number(ValueId id) const;
  // To the precision that files give constants such as the root of 2.
  bool is_number(ValueId id, double number) const;
  // A list in an attribute, or else the one axis in a constant input. Otherwise it is empty.
  Ints integers(const GraphNode& node, std::string_view name, size_t input = SIZE_MAX) const;
  // How many nodes and outputs need its elements.
  int readers(ValueId id) const;

 private:
  const Work& work_;
  const Values& constants_;
  std::unordered_map<ValueId, const GraphNode*> makers_;
  std::unordered_map<ValueId, int> readers_;
};

}  // namespace tenon::onnx
