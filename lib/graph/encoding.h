// Nodes written out as words, operands first, with no tensor data and no scalar values. Functions
// and keys are made of these. Only a source has its type written: the rest are inferred again.
#pragma once

#include <span>
#include <vector>

#include "graph/tensor.h"

namespace tenon {

// An output of the node that was written `node`th, as one word.
constexpr int64_t value_word(int32_t node, uint32_t output) { return int64_t{node} << 32 | output; }

// `inputs` has the numbers of the node's inputs, or is empty to leave them out. The value of a
// `given` node comes from outside. The first word is never negative.
void encode_node(std::vector<int64_t>& words, const Node& node, std::span<const int32_t> inputs,
                 bool given);

// Records encoded nodes again. It throws if the words are malformed.
class Decoder {
 public:
  struct Decoded {
    // A source, which is a scalar or a given node with no inputs, is a placeholder of its type.
    Tensor tensor;
    bool is_given;
    bool is_scalar;
  };

  // With `sizes`, symbols become numbers. Requirements on numbers are checked.
  explicit Decoder(IntSpan words, dims::Sizes* sizes = nullptr) : words_(words), sizes_(sizes) {}

  bool at_end() const { return words_.empty(); }
  bool at_node() const { return !at_end() && words_[0] >= 0; }
  int64_t take_word() { return take(1)[0]; }
  Decoded take_node();
  Tensor value(int64_t word) const;

  // By number. Later nodes read whatever is put here.
  std::vector<Tensor> nodes;

 private:
  IntSpan take(size_t count);
  Ints take_dimensions(size_t count);

  IntSpan words_;
  dims::Sizes* sizes_;
};

}  // namespace tenon
