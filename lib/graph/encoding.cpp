#include "graph/encoding.h"

#include <algorithm>
#include <bit>

#include "base/debug.h"
#include "graph/infer.h"
#include "graph/sizes.h"

namespace tenon {
namespace {

using Header = EncodedNode::Header;

void begin_node(std::vector<int64_t>& words, Header header, size_t inputs, size_t attributes,
                bool is_long) {
  header.input_count = is_long ? EncodedNode::kLong : static_cast<uint8_t>(inputs);
  header.attribute_count = is_long ? 0 : static_cast<uint8_t>(attributes);
  words.push_back(std::bit_cast<int64_t>(header));
  if (is_long) words.push_back(value_word(static_cast<int32_t>(inputs), attributes));
}

void encode_source(std::vector<int64_t>& words, const Node& node, bool given) {
  Primitive primitive = given ? Primitive::kPlaceholder : Primitive::kScalar;
  Header header{primitive, {}, static_cast<uint8_t>(node.type.dtype), node.weak, given, 0, 0};
  if (node.output_count() == 1) {
    begin_node(words, header, 0, node.type.shape.size(), false);
    for (int64_t dim : node.type.shape) words.push_back(dim);
    return;
  }
  Types types = {node.type};
  types.append(node.further_types);
  Ints packed = pack_types(types);
  begin_node(words, header, 0, packed.size(), true);
  words.insert(words.end(), packed.begin(), packed.end());
}

void require_words(IntSpan words, size_t count) {
  if (count > words.size()) fail(Code::kInternal, "an encoded graph is cut short");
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
  size_t count = inputs.size();
  bool is_long = std::max(count, node.attributes.size()) >= EncodedNode::kLong;
  for (size_t i = 0; i < count; ++i) is_long |= node.inputs[i].index() != 0;
  auto dtype = static_cast<uint8_t>(node.operand_dtype);
  begin_node(words, {node.primitive, node.opcode, dtype, node.weak, given, 0, 0}, count,
             node.attributes.size(), is_long);
  for (size_t i = 0; i < count; i += is_long ? 1 : 2) {
    words.push_back(is_long ? value_word(inputs[i], node.inputs[i].index())
                            : value_word(i + 1 < count ? inputs[i + 1] : 0, inputs[i]));
  }
  for (int64_t attribute : node.attributes) words.push_back(attribute);
}

EncodedNode::EncodedNode(IntSpan words) {
  require_words(words, 1);
  header_ = std::bit_cast<Header>(words[0]);
  size_t first_input = is_long() ? 2 : 1;
  require_words(words, first_input);
  input_count_ = is_long() ? static_cast<uint32_t>(node_of(words[1])) : header_.input_count;
  size_t first_attribute = first_input + (is_long() ? input_count_ : (input_count_ + 1) / 2);
  word_count_ = first_attribute + (is_long() ? output_of(words[1]) : header_.attribute_count);
  require_words(words, word_count_);
  inputs_ = words.data() + first_input;
  attributes_ = words.first(word_count_).subspan(first_attribute);
}

size_t EncodedNode::output_count() const {
  return is_long() ? unpack_types(attributes_).size() : 1;
}

void EncodedNode::check(dims::Sizes* sizes) const {
  if (primitive() != Primitive::kCheckSize) return;
  dims::Sizes none;  // A body's symbols become numbers with those of the node that holds it.
  if (sizes != nullptr || !is_symbolic(attributes_.first(2))) {
    check_size(unpack<attr::CheckSize>(attributes_), sizes != nullptr ? *sizes : none);
  }
}

Tensor EncodedNode::record(Tensors inputs, dims::Sizes* sizes) const {
  auto dtype = static_cast<DType>(header_.dtype);
  if (primitive() == Primitive::kElementwise) {
    return record_elementwise(header_.opcode, std::move(inputs), dtype, header_.is_weak);
  }
  Attributes attributes = attributes_;
  for (int64_t& word : attributes) {
    if (sizes != nullptr && dims::is_symbolic(word)) word = sizes->resolve(word);
  }
  Tensor tensor;
  if (is_scalar() || primitive() == Primitive::kPlaceholder) {
    tensor = is_long() ? placeholder(unpack_types(attributes))
                       : placeholder(Type{dtype, std::move(attributes)});
  } else {
    tensor = tenon::record(primitive(), std::move(inputs), std::move(attributes));
  }
  tensor.node().weak = header_.is_weak;
  return tensor;
}

Tensor Decoder::value(int64_t word) const {
  auto number = static_cast<uint32_t>(node_of(word));
  uint32_t output = output_of(word);
  if (number >= nodes.size() || output >= nodes[number].node().output_count()) {
    fail(Code::kInternal, "output ", output, " of node ", number, " is read before it is made");
  }
  return output == 0 ? nodes[number] : nodes[number].node().output(output);
}

Decoder::Decoded Decoder::take_node() {
  EncodedNode encoded(words_);
  words_ = words_.subspan(encoded.word_count());
  Tensors inputs;
  for (size_t i = 0; i < encoded.input_count(); ++i) inputs.push_back(value(encoded.input(i)));
  encoded.check(nullptr);
  nodes.push_back(encoded.record(std::move(inputs), nullptr));
  return {nodes.back(), encoded.is_given(), encoded.is_scalar()};
}

}  // namespace tenon
