// Adds values, views and operations to a Dataflow, each distinct one once.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "compile/census.h"
#include "compile/dataflow.h"

namespace tenon {

// Whatever adds to the flow may move its parts, so hold no reference to one across such a call.
class Builder {
 public:
  Builder(const Request& request, Census::Totals totals);

  Read input(uint32_t index, const Type& type);
  Read scalar(int32_t index, DType dtype);
  Read literal(Scalar value);
  Read iota(const Type& type);
  Read empty(const Type& type);

  // The slot of `x` is a value.
  Read read(const Operand& x) { return {x.slot, view(x.dtype, x.shape, x.strides), x.offset}; }
  Read whole(uint32_t value, DType dtype, const Shape& shape);

  // Adds the work of a node that is not elementwise, and returns its first value.
  uint32_t add(Operation operation, std::span<const Read> inputs, const Node& node);
  Read elementwise(const Operation& operation, std::span<const Read> inputs, const Type& type);

  // A contiguous copy.
  Read copy(Read x);
  Read reshape(Read x, const Shape& shape);
  Read broadcast(Read x, const Shape& shape);
  // Converts a scalar or literal as the plan is bound, with no kernel. Others are left alone.
  Read convert_if_scalar(Read x, DType dtype);

  const Value& value_of(const Read& x) const { return flow.values[x.value]; }
  // The operation that computes what `x` views, or null.
  const Operation* producer(const Read& x) const;

  Dataflow flow;
  int32_t gate = kNone;  // Of the operations that are added from now on.

 private:
  // The numbers of things, by their hashes. A node-based map would miss the cache twice as often.
  class Table {
   public:
    explicit Table(size_t count);
    // The number that `is_same` accepts, or else `next`, which it then holds.
    template <class IsSame>
    uint32_t find_or_add(uint32_t hash, size_t next, const IsSame& is_same);

   private:
    struct Entry {
      uint32_t hash = 0;
      int32_t number = kNone;
    };

    template <class Stops>
    Entry& probe(uint32_t hash, const Stops& stops);

    std::vector<Entry> entries_;  // At most three quarters full, and a power of two long.
  };

  // The values that one scalar or literal has become, each of another type.
  using Conversions = SmallVector<uint32_t, 2>;

  uint32_t view(DType dtype, const Shape& shape, const Strides& strides);
  int32_t details_of(const Node& node);
  uint32_t add_operation(Operation operation, std::span<const Read> inputs,
                         std::span<const uint32_t> results);
  Read add_value(Value::Kind kind, const Type& type);
  Read add_uniform(Value value);

  Table operations_;
  Table views_{0};
  Table details_{0};
  std::vector<Conversions> scalars_;
  std::vector<Conversions> literals_;
  std::map<std::pair<int64_t, DType>, int32_t> literal_numbers_;
};

}  // namespace tenon
