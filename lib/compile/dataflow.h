// The compiler's working form of a graph, which the passes fill in one after another. Identities
// and views are gone: an operation reads each input through an offset and strides. A graph has few
// distinct shapes, so each is held once, and a value or an operation is a few small numbers.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "compile/request.h"
#include "plan/group.h"

namespace tenon {

// Contiguous elements, somewhere.
struct Value {
  enum class Kind : uint8_t {
    kComputed,  // `source` is an operation.
    kInput,     // `source` is an input of the plan.
    kScalar,    // `source` is a scalar of the run, to be converted to `dtype`.
    kLiteral,   // `source` is a literal of the flow, likewise.
    kIota,
    kEmpty,
  };

  int64_t bytes() const { return count * size_of(dtype); }

  Kind kind;
  bool is_converted = false;  // Of a scalar or a literal: `dtype` is not its own.
  bool stored = false;        // From fusion: it is a result, or is read outside its group.
  DType dtype;
  int64_t count;
  int32_t source = kNone;

  // From slot assignment.
  uint32_t slot = 0;
  int64_t offset = 0;
};

// How a reader sees elements, wherever they lie.
struct View {
  DType dtype;
  bool is_contiguous;
  int64_t count;
  Shape shape;
  Strides strides;
  Ints cuts;  // See layout::cuts. None if it has no elements.
};

struct Read {
  uint32_t value = 0;
  uint32_t view = 0;
  int64_t offset = 0;  // In bytes.

  bool operator==(const Read&) const = default;
};

// What an operation that is not elementwise keeps of its node.
struct Details {
  Attributes attributes;
  SmallVector<uint32_t, 2> results;  // The view of the whole of each.
  Ints cuts;                         // That an anchor asks of its epilogue.

  bool operator==(const Details&) const = default;
};

struct Operation {
  bool is_loop_work() const { return !is_anchor(primitive); }
  bool can_be_undone() const { return has_traits(primitive, trait::kEditsInput) && after != kNone; }
  // Which inputs of a kScatter or a kDynamicUpdateSlice these are.
  size_t indices_input() const { return primitive == Primitive::kScatter ? 1 : 2; }
  size_t updates_input() const { return primitive == Primitive::kScatter ? 2 : 1; }

  Primitive primitive;

  // Of its node, unless it is elementwise.
  bool is_ordered : 1 = false;
  bool calls_back : 1 = false;
  bool is_recomputed : 1 = false;
  bool takes_epilogue : 1 = false;

  // For kElementwise. Input i is converted to via[i], and then to the type that computes.
  Opcode opcode = Opcode::kCast;
  DType operand_dtype = DType::kBool;
  std::array<DType, 3> via{};

  int32_t details = kNone;  // For the others.

  uint32_t first_read = 0;  // For kElementwise, each is broadcast to its shape.
  uint32_t read_count = 0;
  uint32_t first_value = 0;
  uint32_t value_count = 1;

  // An operation that must come first though none of its values is an input: the ordered custom op
  // before this one, or the gather that saves what this edit overwrites.
  int32_t after = kNone;

  // It reads through a kBarrier, and so waits for this operation. Below kNone, it only differs from
  // the work that does not.
  int32_t gate = kNone;

  int32_t cluster = kNone;  // From fusion; kNone if nothing needs it.
};

// The operations that become one group.
struct Cluster {
  SmallVector<int32_t, 4> operations;  // Operands first, so an anchor leads.
  int64_t count = 0;                   // The loop's elements.
  Ints cuts;                           // See layout::cuts. Each divides the next.
};

struct Dataflow {
  struct Result {
    uint32_t value;
    int32_t replaces;
  };

  std::span<const Read> inputs_of(const Operation& operation) const {
    return std::span(reads).subspan(operation.first_read, operation.read_count);
  }
  const View& view_of(const Read& read) const { return views[read.view]; }
  // Its slot is a value.
  Operand operand(const Read& read) const {
    const View& view = view_of(read);
    return {read.value, read.offset, view.dtype, view.shape, view.strides};
  }
  // Whether it reads the whole of its value, element for element, in whatever shape.
  bool is_straight(const Read& read) const {
    const Value& value = values[read.value];
    const View& view = view_of(read);
    return read.offset == 0 && view.dtype == value.dtype && view.count == value.count &&
           view.is_contiguous;
  }
  // What a kReduce combines.
  Extent extent_of(const Operation& reduce) const;
  // The cluster that computes a value, or kNone.
  int32_t cluster_of(uint32_t value) const {
    bool computed = values[value].kind == Value::Kind::kComputed;
    return computed ? operations[values[value].source].cluster : kNone;
  }

  // The values of the edits that lead from a variable to its new value, the last first, if each can
  // be undone.
  SmallVector<uint32_t, 4> edits_of(const Result& result) const {
    SmallVector<uint32_t, 4> edits;
    uint32_t value = result.value;
    while (values[value].kind == Value::Kind::kComputed &&
           operations[values[value].source].can_be_undone()) {
      edits.push_back(std::exchange(value, inputs_of(operations[values[value].source])[0].value));
    }
    if (value != static_cast<uint32_t>(result.replaces)) edits.clear();
    return edits;
  }

  std::vector<Value> values;          // The plan's inputs come first, in order.
  std::vector<Operation> operations;  // Operands first.
  std::vector<Read> reads;
  std::vector<View> views;
  std::vector<Details> details;
  std::vector<Scalar> literals;
  std::vector<Result> results;
  uint32_t input_count = 0;
  bool runs_on_host = true;

  std::vector<Cluster> clusters;  // From fusion.
  std::vector<int32_t> order;     // Of the clusters, from scheduling.
};

}  // namespace tenon
