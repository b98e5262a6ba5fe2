// Freezing: turning the graph between placeholders and outputs into what a program keeps.
#pragma once

#include <vector>

#include "compile/key.h"
#include "runtime/device.h"
#include "runtime/transaction.h"
#include "runtime/updates.h"

namespace tenon {

struct FrozenGraph {
  static constexpr int32_t kUnused = -1;

  struct Placeholder {
    Type type;
    int32_t input = kUnused;  // Of the plan.
  };

  // A key without its settings and sizes. Its results are the outputs, then the updates.
  KeyWriter records;
  std::vector<Scalar> scalars;
  std::vector<Ref<Buffer>> constants;  // For each input of the plan; null unless it is a constant.
  std::vector<Placeholder> placeholders;
  std::vector<Transaction::Read> reads;
  std::vector<Ref<Variable>> written;
  std::vector<Type> output_types;
  Tensors sizes_from_data;  // Its kBindSize nodes, operands first.
  bool has_ordered_ops = false;
  bool has_joint_ops = false;
};

// A zero to put beneath what took something from a variable when it was recorded, and holds no read
// of it. Freezing refuses a graph that has one.
Tensor unfreezable_zero();

// Computes the constant parts of the graph, once and for all.
FrozenGraph freeze(const Work& work, TensorSpan inputs, TensorSpan outputs,
                   std::span<const Update> updates, OrderedQueue::Claim& claim);

}  // namespace tenon
