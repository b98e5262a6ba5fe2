// Type inference: the one source of a node's types.
#pragma once

#include <string>

#include "graph/tensor.h"

namespace tenon {

// The types of a node's outputs, from its inputs' types and its attributes. Ops have checked their
// arguments, so this throws only for a malformed node, or for sizes that contradict each other.
Types infer(const Node& node);
// The same for a kElementwise, which most nodes are.
Type elementwise_type(const Node& node);

// The words are the element type, the rank and the dimensions of each.
Ints pack_types(std::span<const Type> types);
Types unpack_types(const Ints& words);
// The shape that a kGather gives, and that a kScatter's updates have.
Shape gathered_shape(const Tensor& indices, const attr::Gather& windows);
// The room that `count` elements take in a kPad, with `interior` between each two.
int64_t dilated(int64_t count, int64_t interior);

// A node's attributes, such as " 1 [2,n]".
std::string describe_attributes(const Node& node);

}  // namespace tenon
