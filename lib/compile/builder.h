// Adds values and operations to a Dataflow, each distinct one once.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "compile/dataflow.h"

namespace tenon {

class Builder {
 public:
  // About `operation_count` operations will be added.
  Builder(uint32_t input_count, size_t operation_count);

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
  int32_t gate = kNone;  // Of the operations that are added from now on.

 private:
  // An entry of an open-addressed table. A node-based map would miss the cache twice as often.
  struct Known {
    uint32_t hash = 0;
    int32_t operation = kNone;
  };

  // The values that one scalar or literal has become, each of another type.
  using Conversions = SmallVector<uint32_t, 2>;

  // The first of an operation's places that is empty, or whose entry `stops` accepts.
  template <class Stops>
  size_t probe(uint32_t hash, uint32_t newest, const Stops& stops) const;
  void make_room_for(size_t operation_count);
  Operand add_value(Value value, const Type& type);
  Operand add_uniform(Value value);

  std::vector<Known> known_;  // At most half full, and a power of two long.
  std::vector<Conversions> scalars_;
  std::map<std::pair<int64_t, DType>, Conversions> literals_;
};

}  // namespace tenon
