// Loops, branches and recomputation. Each calls its bodies once, to record them. A body may read
// any other tensor, and its results must have the types that the caller has checked.
#pragma once

#include <functional>

#include "graph/function.h"

namespace tenon::ops {

inline constexpr int64_t kMostNestedBodies = 8;

using Body = std::function<Tensors(TensorSpan parameters)>;
using Branch = std::function<Tensors()>;

// Whether a loop also stacks what its gradient needs. Otherwise the gradient runs the loop again.
enum class Saves : uint8_t { kNever, kIfDifferentiable, kAlways };

struct ScanOptions {
  int64_t length;
  bool reverse = false;
  Saves saves = Saves::kIfDifferentiable;
};

// The body takes the state, and then a slice of each of `sliced`. It gives the next state, and then
// what is to be stacked. The result is the last state, and then the stacks.
Tensors scan(TensorSpan state, TensorSpan sliced, ScanOptions options, const Body& body);
// The same for a body that has been recorded, on `parameters` from the epoch `since` on.
Tensors scan_recorded(uint64_t since, TensorSpan parameters, Tensors results, TensorSpan state,
                      TensorSpan sliced, ScanOptions options);
// The condition gives one bool of rank 0.
Tensors while_loop(TensorSpan state, const Body& condition, const Body& body);
Tensors cond(const Tensor& predicate, const Branch& if_true, const Branch& if_false);
Tensors recompute(const Branch& body);

// The type of one slice along axis 0.
Type slice_type(const Tensor& x);
// `first`, and then `second`.
Tensors chained(TensorSpan first, TensorSpan second);

// A kScanLoop's outputs again, without the work that only those not `wanted` need. Some of those
// are then none. It is empty if there is no such work.
Tensors pruned_scan(const Node& loop, std::vector<bool> wanted);

}  // namespace tenon::ops
