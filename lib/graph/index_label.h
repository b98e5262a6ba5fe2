// Where an indexing node came from. A kernel finds a bad index long after the op was recorded, and
// under some other call, so the node itself says which op and operand its error names.
#pragma once

#include <cstdint>

#include "graph/attributes.h"

namespace tenon {

// plan/refusals.cpp words the error of each. A gradient has the label of its op.
enum class IndexLabel : uint8_t {
  kIndexSelect,
  kIndexAdd,
  kEmbedding,
  kTakeAlongAxis,
  kPutAlongAxis,
  kOneHot,
  kDynamicSlice,
  kDynamicUpdateSlice,
  kGather,
  kScatter,
  kCrossEntropy,
  kCrossEntropyWeight,
  kNllLoss,
  kNllLossWeight,
  kRoiAlign,
  kValidLength,  // Looked up among the possible lengths.
  kLengths,      // Likewise, for a recurrent layer.
  // The index of these is a ValueFault, into an axis of size 1.
  kBernoulli,
  kCategorical,
  kGamma,
  kQuantile,
  kNarrowing,  // Of an operand of rank 0 to an integer type.
};

// What is wrong with the values of an operand.
enum class ValueFault : uint8_t { kNone, kNan, kTooLow, kTooHigh };

namespace attr {

// The attributes of a primitive that indexes. The label comes last.
template <class Own>
struct Labelled {
  Own own;
  IndexLabel label;
  auto fields() { return std::tuple_cat(own.fields(), std::tie(label)); }
};

}  // namespace attr

inline Attributes labelled(Attributes attributes, IndexLabel label) {
  attr::put(attributes, label);
  return attributes;
}

inline IndexLabel label_of(const Attributes& attributes) {
  return static_cast<IndexLabel>(attributes.back());
}

}  // namespace tenon
