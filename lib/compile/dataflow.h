// The compiler's working form of a graph, which the passes fill in one after another. Identities
// and views are gone: an operation reads each input through an Operand whose slot is a value.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "graph/tensor.h"
#include "plan/group.h"

namespace tenon {

inline constexpr int32_t kNone = -1;

// Contiguous elements, somewhere.
struct Value {
  enum class Kind : uint8_t {
    kComputed,  // `source` is an operation.
    kInput,     // `source` is an input of the plan.
    kScalar,    // `source` is a scalar of the run, to be converted to `dtype`.
    kLiteral,   // `literal`, converted to `dtype`.
    kIota,
    kEmpty,
  };

  int64_t bytes() const { return count * size_of(dtype); }

  Kind kind;
  DType dtype;
  int64_t count;
  int32_t source = kNone;
  Scalar literal = {};  // For kScalar, only its type counts.

  // From fusion.
  bool stored = false;  // It is a result, or is read outside its group.

  // From slot assignment.
  uint32_t slot = 0;
  int64_t offset = 0;
};

struct Operation {
  bool is_loop_work() const { return !is_anchor(primitive); }
  bool is_ordered() const { return node && node.node().is_ordered(); }
  bool can_be_undone() const { return has_traits(primitive, trait::kEditsInput) && after != kNone; }
  // Which inputs of a kScatter or a kDynamicUpdateSlice these are.
  size_t indices_input() const { return primitive == Primitive::kScatter ? 1 : 2; }
  size_t updates_input() const { return primitive == Primitive::kScatter ? 2 : 1; }

  Primitive primitive;
  std::vector<Operand> inputs;  // For kElementwise, broadcast to its shape.
  uint32_t first_value = 0;
  uint32_t value_count = 1;

  // For kElementwise. Input i is converted to via[i], and then to the type that computes.
  Opcode opcode = Opcode::kCast;
  DType operand_dtype = DType::kBool;
  std::array<DType, 3> via{};

  Tensor node = {};  // For the others: their attributes and types.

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
  std::vector<int32_t> operations;  // Operands first, so an anchor leads.
  int64_t count = 0;                // The loop's elements.
  Ints cuts;                        // See layout::cuts. Each divides the next.
};

struct Dataflow {
  struct Result {
    uint32_t value;
    int32_t replaces;
  };

  // Whether an operand is the whole of its value, element for element, in whatever shape.
  bool is_straight(const Operand& operand) const {
    const Value& value = values[operand.slot];
    return operand.offset == 0 && operand.dtype == value.dtype &&
           element_count(operand.shape) == value.count && is_contiguous(operand);
  }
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
      edits.push_back(std::exchange(value, operations[values[value].source].inputs[0].slot));
    }
    if (value != static_cast<uint32_t>(result.replaces)) edits.clear();
    return edits;
  }

  std::vector<Value> values;          // The plan's inputs come first, in order.
  std::vector<Operation> operations;  // Operands first.
  std::vector<Result> results;
  uint32_t input_count = 0;
  bool runs_on_host = true;

  std::vector<Cluster> clusters;  // From fusion.
  std::vector<int32_t> order;     // Of the clusters, from scheduling.
};

// What a kReduce combines.
Extent extent_of(const Operation& reduce);

}  // namespace tenon
