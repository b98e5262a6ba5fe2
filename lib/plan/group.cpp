#include "plan/group.h"

#include "base/error.h"

namespace tenon {

bool is_contiguous(IntSpan shape, IntSpan strides) {
  int64_t expected = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (shape[axis] != 1 && strides[axis] != expected) return false;
    expected *= shape[axis];
  }
  return true;
}

void Group::clear() {
  auto& [shape, loads, code, stores, reductions, extent] = loop;
  auto clear_all = [](auto&... lists) { (lists.clear(), ...); };
  clear_all(attributes, inputs, results, bodies, shape, loads, code, stores, reductions);
  primitive = Primitive::kElementwise;
  extent = {};
}

std::string summarize(const Group& group) {
  constexpr int kMostNamed = 8;
  std::string text;
  if (!is_anchor(group.primitive)) {
    text = concat("loop ", group.loop.shape);
  } else {
    const Operand& result = group.results[0];
    text = concat(name(group.primitive), " ", result.dtype, result.shape);
  }
  int operations = 0;
  for (const Instruction& instruction : group.loop.code) {
    if (arity(instruction.opcode) == 0 || ++operations > kMostNamed) continue;
    text += operations == 1 ? " + " : " ";
    text += name(instruction.opcode);
  }
  if (operations > kMostNamed) text += concat(" and ", operations - kMostNamed, " more");
  for (const Reduction& reduction : group.loop.reductions) {
    text += concat(" + reduce ", name(reduction.combiner));
  }
  return text;
}

}  // namespace tenon
