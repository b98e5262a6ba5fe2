// Nodes written out as words, operands first, with no tensor data and no scalar values. Functions
// and keys are made of these. Only a source has its type written: the rest are inferred again.
#pragma once

#include <span>
#include <vector>

#include "graph/tensor.h"

namespace tenon {

// An output of the node that was written `node`th, as one word.
constexpr int64_t value_word(int32_t node, uint32_t output) { return int64_t{node} << 32 | output; }
constexpr int32_t node_of(int64_t value) { return static_cast<int32_t>(value >> 32); }
constexpr uint32_t output_of(int64_t value) { return static_cast<uint32_t>(value); }

// `inputs` has the numbers of the node's inputs, or is empty to leave them out. The value of a
// `given` node comes from outside. The first word is never negative.
void encode_node(std::vector<int64_t>& words, const Node& node, std::span<const int32_t> inputs,
                 bool given);

// The words of one node.
class EncodedNode {
 public:
  // A node's first word. Its inputs follow, two to a word, and then its attributes. A source has no
  // inputs, and its attributes are its shape.
  struct Header {
    Primitive primitive;
    Opcode opcode;
    uint8_t dtype;  // A source's own, or what kElementwise converts its operands to.
    bool is_weak;
    bool is_given;
    // kLong for a node that this form cannot hold. A word of the two counts then follows, each
    // input is a `value_word`, and a source's attributes are the type and the shape of each output.
    uint8_t input_count;
    uint8_t attribute_count;
    bool is_paired = false;  // The attributes are small, and lie two to a word as well.
  };
  static constexpr uint8_t kLong = UINT8_MAX;

  // The node with which `words` begin. Throws if they end first.
  explicit EncodedNode(IntSpan words);

  size_t word_count() const { return word_count_; }
  Primitive primitive() const { return header_.primitive; }
  bool is_given() const { return header_.is_given; }
  bool is_scalar() const { return primitive() == Primitive::kScalar; }
  bool is_ordered() const { return primitive() == Primitive::kCustom && attributes()[0] != 0; }
  size_t input_count() const { return input_count_; }
  // As a `value_word`.
  int64_t input(size_t i) const {
    return is_long() ? inputs_[i]
                     : value_word(static_cast<int32_t>(inputs_[i / 2] >> i % 2 * 32), 0);
  }
  // Of a source.
  size_t output_count() const;
  // Adds all but its inputs.
  void add_own_words(std::vector<int64_t>& words) const;

  // With `sizes`, symbols become numbers. A requirement on numbers throws if it does not hold.
  void check(dims::Sizes* sizes) const;
  // A source becomes a placeholder of its type.
  Tensor record(Tensors inputs, dims::Sizes* sizes) const;

 private:
  bool is_long() const { return header_.input_count == kLong; }
  Attributes attributes() const;

  Header header_;
  size_t input_count_;
  size_t word_count_;
  const int64_t* inputs_;
  IntSpan attribute_words_;
};

// Records encoded nodes again. It throws if the words are malformed.
class Decoder {
 public:
  struct Decoded {
    // A source, which is a scalar or a given node with no inputs, is a placeholder of its type.
    Tensor tensor;
    bool is_given;
    bool is_scalar;
  };

  explicit Decoder(IntSpan words) : words_(words) {}

  bool at_end() const { return words_.empty(); }
  Decoded take_node();
  Tensor value(int64_t word) const;

  // By number. Later nodes read whatever is put here.
  std::vector<Tensor> nodes;

 private:
  IntSpan words_;
};

}  // namespace tenon
