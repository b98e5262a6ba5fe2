#include "graph/encoding.h"

#include <algorithm>
#include <bit>

#include "base/debug.h"
#include "graph/infer.h"
#include "graph/sizes.h"

namespace tenon {
namespace {

// A node's first word. A word of two counts follows, then its inputs and its attributes. A source
// has no inputs, and its attributes are the type and the shape of each output.
struct Header {
  Primitive primitive;
  Opcode opcode;
  uint8_t operand_dtype;
  bool is_weak;
  bool is_given;
  std::array<uint8_t, 3> zeros = {};
};

int64_t counts_word(size_t inputs, size_t attributes) {
  return value_word(static_cast<int32_t>(inputs), attributes);
}
size_t high_half(int64_t word) { return static_cast<uint64_t>(word) >> 32; }
uint32_t low_half(int64_t word) { return static_cast<uint32_t>(word); }

void encode_source(std::vector<int64_t>& words, const Node& node, bool given) {
  Primitive primitive = given ? Primitive::kPlaceholder : Primitive::kScalar;
  words.push_back(std::bit_cast<int64_t>(Header{primitive, {}, 0, node.weak, given}));
  size_t counts = words.size();
  words.push_back(0);
  for (size_t index = 0; index < node.output_count(); ++index) {
    const auto& [dtype, shape] = node.type_of(index);
    words.push_back(static_cast<int64_t>(dtype));
    words.push_back(std::ssize(shape));
    for (int64_t dim : shape) words.push_back(dim);
  }
  words[counts] = counts_word(0, words.size() - counts - 1);
}

}  // namespace

void encode_node(std::vector<int64_t>& words, const Node& node, std::span<const int32_t> inputs,
                 bool given) {
  // How a given value was made does not matter, unless its history comes with it.
  if (given ? inputs.empty() : node.primitive == Primitive::kScalar) {
    return encode_source(words, node, given);
  }
  if (kDebugBuild && infer(node)[0] != node.type) {
    fail(Code::kInternal, "a ", name(node.primitive), " is ", node.type, ", not ", infer(node)[0]);
  }
  words.push_back(std::bit_cast<int64_t>(Header{
      node.primitive, node.opcode, static_cast<uint8_t>(node.operand_dtype), node.weak, given}));
  words.push_back(counts_word(inputs.size(), node.attributes.size()));
  for (size_t i = 0; i < inputs.size(); ++i) {
    words.push_back(value_word(inputs[i], node.inputs[i].index()));
  }
  for (int64_t attribute : node.attributes) words.push_back(attribute);
}

IntSpan Decoder::take(size_t count) {
  if (count > words_.size()) fail(Code::kInternal, "an encoded graph is cut short");
  return std::exchange(words_, words_.subspan(count)).first(count);
}

Ints Decoder::take_dimensions(size_t count) {
  Ints words = take(count);
  if (sizes_ == nullptr) return words;
  for (int64_t& word : words) word = sizes_->resolve(word);
  return words;
}

Tensor Decoder::value(int64_t word) const {
  size_t number = high_half(word);
  uint32_t output = low_half(word);
  if (number >= nodes.size() || output >= nodes[number].node().output_count()) {
    fail(Code::kInternal, "output ", output, " of node ", number, " is read before it is made");
  }
  return output == 0 ? nodes[number] : nodes[number].node().output(output);
}

Decoder::Decoded Decoder::take_node() {
  auto header = std::bit_cast<Header>(take_word());
  int64_t counts = take_word();
  Tensors inputs;
  for (int64_t word : take(high_half(counts))) inputs.push_back(value(word));
  if (header.primitive == Primitive::kCheckSize) {
    IntSpan words = words_.first(low_half(counts));
    dims::Sizes none;  // A body's symbols become numbers with those of the node that holds it.
    if (sizes_ != nullptr || !is_symbolic(words.first(2))) {
      check_size(unpack<attr::CheckSize>(words), sizes_ != nullptr ? *sizes_ : none);
    }
  }
  if (header.primitive == Primitive::kElementwise) {
    auto operand_dtype = static_cast<DType>(header.operand_dtype);
    nodes.push_back(
        record_elementwise(header.opcode, std::move(inputs), operand_dtype, header.is_weak));
    return {nodes.back(), header.is_given, false};
  }
  Attributes attributes = take_dimensions(low_half(counts));

  bool is_scalar = header.primitive == Primitive::kScalar;
  if (is_scalar || header.primitive == Primitive::kPlaceholder) {
    nodes.push_back(placeholder(unpack_types(attributes)));
  } else {
    nodes.push_back(record(header.primitive, std::move(inputs), std::move(attributes)));
  }
  nodes.back().node().weak = header.is_weak;
  return {nodes.back(), header.is_given, is_scalar};
}

}  // namespace tenon
