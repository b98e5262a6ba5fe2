// A group: the work of one kernel launch, as the compiler hands it to a back end.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/opcode.h"
#include "base/shape.h"
#include "graph/attributes.h"
#include "graph/primitive.h"

namespace tenon {

// Where elements lie: element i is at slots[slot] + offset + sum(i * strides) * size_of(dtype).
// Strides may be 0 or negative.
struct Operand {
  uint32_t slot = 0;   // See Plan.
  int64_t offset = 0;  // In bytes.
  DType dtype = DType::kF32;
  Shape shape;
  Strides strides;

  bool operator==(const Operand&) const = default;
};

bool is_contiguous(IntSpan shape, IntSpan strides);
inline bool is_contiguous(const Operand& operand) {
  return is_contiguous(operand.shape, operand.strides);
}

// Instruction i defines value i from earlier values. Only kLoad, kAnchor and kCast give or take a
// type that is not its own compute_type, and none is complex. The operands of an operation have
// one type, except kSelect's bool condition. Arithmetic never has bool operands.
struct Instruction {
  Opcode opcode;
  DType dtype;  // Of the result.
  // Values. kLoad has an index into Loop::loads instead. So has kIndex, which touches no memory:
  // its i64 value is offset + sum(i * strides). kAnchor is the anchor's element.
  std::array<int32_t, 3> operands{};

  bool operator==(const Instruction&) const = default;
};

// Element i of the loop, in row-major order, goes to element i * step. The step is 1, or 2 for a
// part of a complex tensor. A store may overwrite the element that a load gave for the same i, so
// for each element every load must come before any store.
struct Store {
  int32_t value;
  uint32_t slot;
  int64_t offset;  // In bytes.
  int64_t step = 1;

  bool operator==(const Store&) const = default;
};

// Combines a value over Loop::extent's `length` into a contiguous [outer, inner] of the same type.
// The order may depend on the extent and the type, and on nothing else.
struct Reduction {
  Combiner combiner;
  int32_t value;
  uint32_t slot;
  int64_t offset;  // In bytes.

  bool operator==(const Reduction&) const = default;
};

// A loop's elements, in row-major order, seen as [outer, length, inner].
struct Extent {
  int64_t outer = 1;
  int64_t length = 1;
  int64_t inner = 1;

  bool operator==(const Extent&) const = default;
};

// Fused elementwise work over the elements of `shape`, which has as few axes as its loads allow,
// and at least one. Under an anchor, the anchor's columns, and its rows and columns together, are
// each a whole number of trailing axes. A loop has no elements only when it reduces a length of 0.
struct Loop {
  Shape shape;
  std::vector<Operand> loads;  // Each has the loop's shape.
  std::vector<Instruction> code;
  std::vector<Store> stores;
  std::vector<Reduction> reductions;  // Never under an anchor.
  Extent extent;                      // Of the reductions.

  bool operator==(const Loop&) const = default;
};

struct BodyPlan;

// One of three things. A loop alone, whose primitive is kElementwise. An anchor alone, which writes
// `results`. Or an anchor whose elements pass through the loop, its epilogue: results[0] then gives
// only a type and a shape. Some result has elements, but inputs may have none.
struct Group {
  Primitive primitive = Primitive::kElementwise;
  Attributes attributes;
  std::vector<Operand> inputs;   // In layouts that the back end has accepted.
  std::vector<Operand> results;  // Contiguous.
  Loop loop;
  std::vector<std::shared_ptr<const BodyPlan>> bodies = {};  // Of a loop or a branch.
  bool is_weight_turned = false;  // A hint: input 1 lies in the panels of its transpose.

  bool has_loop() const { return !loop.code.empty(); }
  // Keeps its memory.
  void clear();
  bool operator==(const Group&) const = default;
};

// One line, such as "dot f32[8,128] + add relu".
std::string summarize(const Group& group);

}  // namespace tenon
