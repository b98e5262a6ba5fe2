// Running a subgraph many times. It becomes one of Tenon's loops if its state keeps its types and
// it needs no value on the host. Otherwise each iteration is recorded and computed in turn.
#pragma once

#include <functional>

#include "onnx/node.h"

namespace tenon::onnx {

struct Iteration {
  const Graph& graph;
  // Takes the state, and then a slice of each of `sliced`. Gives the graph's inputs.
  std::function<Values(Values)> arrange;
  Values state;  // The graph's first outputs are the next, and the rest are stacked.
  Tensors sliced;
};

// Each gives the last state, and then the stacks.
Values iterate_for(const OnnxNode& node, const Iteration& iteration, int64_t count);
// The first of the state is a condition. The one slice is the number of the iteration, which stays
// below `limit` unless that is none.
Values iterate_while(const OnnxNode& node, const Iteration& iteration, const Tensor& limit);

// With random numbers of its own.
Values record_iteration(const OnnxNode& node, const Graph& graph, const Values& inputs,
                        int64_t number);

// Throws unless it is one.
const Tensor& tensor_of(const Value& value);
// The truth of a tensor of one element, if it takes no kernel to know. `decide` may end a stage.
std::optional<bool> known_truth(Recorder& recorder, const Tensor& x);
bool decide(Recorder& recorder, const Tensor& x);

// Records `graph` as the body of a primitive. It gives nothing if that needs a run's numbers or
// fails, since the graph may still be right for the iterations or the branch that a run takes.
std::optional<Values> attempt(Recorder& recorder, const Graph& graph, Primitive primitive,
                              const std::function<Tensors()>& record);

// Throws Undecided unless they are all tensors of types that Tenon has.
Tensors plain_tensors(const Values& values);

}  // namespace tenon::onnx
