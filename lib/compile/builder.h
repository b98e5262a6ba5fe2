// Adds values and operations to a Dataflow, each distinct one once.
#pragma once

#include <map>
#include <tuple>
#include <unordered_map>

#include "compile/dataflow.h"

namespace tenon {

class Builder {
 public:
  explicit Builder(uint32_t input_count);

  Operand input(uint32_t index, const Type& type);
  Operand scalar(int32_t index, DType dtype);
  Operand literal(Scalar value);
  Operand iota(const Type& type);
  Operand empty(const Type& type);

  // Returns the operation's first value.
  uint32_t add(Operation operation, std::span<const Type> types);
  Operand elementwise(Operation operation, const Type& type);

  // A contiguous copy.
  Operand copy(const Operand& x);
  Operand reshape(const Operand& x, IntSpan shape);
  // Converts a scalar or literal as the plan is bound, with no kernel. Others are left alone.
  Operand convert_if_scalar(const Operand& x, DType dtype);

  const Value& value_of(const Operand& x) const { return flow.values[x.slot]; }
  // The operation that computes what `x` views, or null.
  const Operation* producer(const Operand& x) const;

  Dataflow flow;

 private:
  Operand add_value(Value value, const Type& type);
  Operand add_uniform(Value value);

  std::unordered_multimap<uint64_t, int32_t> operations_;  // By hash.
  std::map<std::tuple<int32_t, int64_t, DType, DType>, uint32_t> uniforms_;
};

}  // namespace tenon
