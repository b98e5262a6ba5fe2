// The primitives: all that a node can be. Each comment gives (inputs) and the attribute struct.
// Complex numbers reach only views, kElementwise's kComplex, kScan and the primitives that move
// data; ops spell complex arithmetic out over the two parts.
#pragma once

#include <cstdint>
#include <string_view>

namespace tenon {

enum class Primitive : uint8_t {
  // Leaves.
  kConstant,     // A buffer.
  kScalar,       // A weak f64 or i64, whose value is never part of a key.
  kPlaceholder,  // A program's input.
  kRead,         // One version of a variable.
  kDimValue,     // DimValue: a dimension as a weak i64.
  kIota,         // 0, 1, 2 and so on in row-major order, as i64. Takes no memory, even when viewed.

  // Identities (x), which the compiler removes.
  kWatch,
  kStopGradient,
  kBindSize,   // (x, rank-0 f64), DimValue: programs give the symbol that value before they plan.
  kDetach,     // Also makes x a constant to programs.
  kCheckSize,  // CheckSize. Its shape may restate x's with dimensions that the check makes equal.

  // Views (x), which become their readers' offsets and strides.
  kReshape,
  kPermute,    // Permute.
  kBroadcast,  // Broadcast.
  kSlice,      // Slice.
  kDiagonal,   // Diagonal.
  kPart,       // Part.
  kStrided,    // Strided.

  // (operands), which broadcast as in NumPy. Node::opcode says which operation.
  kElementwise,
  kReduce,  // (x), Reduce.

  // Each of the rest has a kernel of its own, and anchors a group.
  kArgReduce,           // (x), ArgReduce.
  kScan,                // (x) or (x, factors), Scan.
  kSort,                // (x), Sort. The values and their i64 indices, perhaps only the first few.
  kDot,                 // (a, b), Dot.
  kConv,                // (x, w), Conv.
  kConvInput,           // (y, w), Conv. The adjoint of kConv in x.
  kConvWeight,          // (x, y), Conv. The adjoint of kConv in w.
  kReduceWindow,        // (x) or (x, guide), Window.
  kSpreadWindow,        // The adjoint of that in x, with the same attributes and guide.
  kConcatenate,         // (parts...), Along.
  kPad,                 // (x, rank-0 value), Pad.
  kDynamicSlice,        // (x, i64[rank] starts). The output's shape gives the sizes.
  kDynamicUpdateSlice,  // (x, update, i64[rank] starts).
  kGather,              // (x, i64 indices), Gather.
  kScatter,             // (x, i64 indices, updates), Scatter.
  kRandomBits,          // (u64[2] key and counter). Philox 4x32-10's bytes, as any integers.
  kCustom,              // (family, inputs...), Custom. Any outputs. See custom.h.

  // Fused primitives, which also have a decomposition.
  kSoftmax,     // (x), Along.
  kLogSoftmax,  // (x), Along.
  // (x, f64 epsilon, weight if any, bias if any), Affine, along the last axis. The outputs are the
  // result, and for each row 1 / sqrt(variance + epsilon) and the mean, along an axis of size 1.
  kLayerNorm,
  kRmsNorm,  // The same with a mean of 0, which is not an output.
  // (query, key, value, f64 scale, mask if any, counts if any), Attention. The outputs are the
  // result [batch, queries, heads, width] and, each [batch, heads, queries], the peak score, which
  // passes no gradient, and the total of exp(score - peak). They are 0, 0 and 1 for a query that
  // sees no key.
  kAttention,
  // (kAttention's inputs, its peaks and totals, the upstream gradient of its result, and for each
  // query what is taken from the gradient of every weight: [batch, heads, queries]), Attention. The
  // gradients of query, key and value, each with its axes 1 and 2 swapped, like the result.
  kAttentionGradient,
};

constexpr bool is_leaf(Primitive primitive) { return primitive <= Primitive::kIota; }
constexpr bool is_identity(Primitive primitive) {
  return primitive >= Primitive::kWatch && primitive <= Primitive::kCheckSize;
}
constexpr bool is_view(Primitive primitive) {
  return primitive >= Primitive::kReshape && primitive <= Primitive::kStrided;
}
constexpr bool is_conv(Primitive primitive) {
  return primitive >= Primitive::kConv && primitive <= Primitive::kConvWeight;
}
constexpr bool is_anchor(Primitive primitive) { return primitive >= Primitive::kArgReduce; }
constexpr bool is_fused(Primitive primitive) { return primitive >= Primitive::kSoftmax; }

// Whether a tracked node keeps its buffer when something above it is evaluated, because
// differentiation would otherwise pay for it twice.
constexpr bool is_costly(Primitive primitive) {
  return primitive == Primitive::kReduce || primitive == Primitive::kScan ||
         primitive == Primitive::kSort || primitive == Primitive::kDot || is_conv(primitive) ||
         primitive == Primitive::kReduceWindow || primitive == Primitive::kCustom ||
         is_fused(primitive);
}

// Whether the kernel may find an error in its data, such as an index out of range.
constexpr bool can_fail(Primitive primitive) {
  return (primitive >= Primitive::kDynamicSlice && primitive <= Primitive::kScatter) ||
         primitive == Primitive::kCustom;
}

std::string_view name(Primitive primitive);

}  // namespace tenon
