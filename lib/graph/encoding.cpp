#include "graph/encoding.h"

#include <algorithm>
#include <bit>

#include "base/debug.h"
#include "graph/infer.h"
#include "graph/sizes.h"

namespace tenon {
namespace {

using Header = EncodedNode::Header;

// Op by op, a key is written for every evaluation, so the short form is inlined whole.
template <class Number>
[[gnu::always_inline]] inline void add_in_pairs(std::vector<int64_t>& words,
                                                std::span<const Number> numbers) {
  for (size_t i = 0; i < numbers.size(); i += 2) {
    int64_t second = i + 1 < numbers.size() ? numbers[i + 1] : 0;
    const int64_t pair = second << 32 | numbers[i];
    words.push_back(pair);
  }
}

// With shifts, since reading back what was stored a byte at a time stalls the processor.
[[gnu::always_inline]] inline int64_t word_of(const Header& header) {
  static_assert(std::endian::native == std::endian::little);
  auto join = [](auto... bytes) {
    int64_t word = 0;
    ((word = word << 8 | static_cast<uint8_t>(bytes)), ...);
    return word;
  };
  return join(header.is_paired, header.attribute_count, header.input_count, header.is_given,
              header.is_weak, header.dtype, header.opcode, header.primitive);
}

[[gnu::always_inline]] inline void add_short(std::vector<int64_t>& words, Header header,
                                             std::span<const int32_t> inputs, IntSpan attributes) {
  header.input_count = static_cast<uint8_t>(inputs.size());
  header.attribute_count = static_cast<uint8_t>(attributes.size());
  int64_t all_bits = 0;
  for (int64_t word : attributes) all_bits |= word;
  header.is_paired = all_bits >> 31 == 0;
  const int64_t first = word_of(header);
  words.push_back(first);
  add_in_pairs(words, inputs);
  if (header.is_paired) return add_in_pairs(words, attributes);
  for (int64_t word : attributes) words.push_back(word);
}

void add_long(std::vector<int64_t>& words, Header header, const Node& node,
              std::span<const int32_t> inputs, IntSpan attributes) {
  header.input_count = EncodedNode::kLong;
  words.push_back(word_of(header));
  words.push_back(value_word(static_cast<int32_t>(inputs.size()), attributes.size()));
  for (size_t i = 0; i < inputs.size(); ++i) {
    words.push_back(value_word(inputs[i], node.inputs[i].index()));
  }
  for (int64_t word : attributes) words.push_back(word);
}

void encode_source(std::vector<int64_t>& words, const Node& node, bool given) {
  Primitive primitive = given ? Primitive::kPlaceholder : Primitive::kScalar;
  Header header{primitive, {}, static_cast<uint8_t>(node.type.dtype), node.weak, given, 0, 0};
  if (node.output_count() == 1) return add_short(words, header, {}, node.type.shape);
  Types types = {node.type};
  types.append(node.further_types);
  add_long(words, header, node, {}, pack_types(types));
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
  bool is_long = std::max(inputs.size(), node.attributes.size()) >= EncodedNode::kLong;
  for (size_t i = 0; i < inputs.size(); ++i) is_long |= node.inputs[i].index() != 0;
  auto dtype = static_cast<uint8_t>(node.operand_dtype);
  Header header{node.primitive, node.opcode, dtype, node.weak, given, 0, 0};
  if (is_long) return add_long(words, header, node, inputs, node.attributes);
  add_short(words, header, inputs, node.attributes);
}

EncodedNode::EncodedNode(IntSpan words) {
  require_words(words, 1);
  header_ = std::bit_cast<Header>(words[0]);
  size_t first_input = is_long() ? 2 : 1;
  require_words(words, first_input);
  input_count_ = is_long() ? static_cast<uint32_t>(node_of(words[1])) : header_.input_count;
  size_t first_attribute = first_input + (is_long() ? input_count_ : (input_count_ + 1) / 2);
  size_t attribute_count = is_long() ? output_of(words[1]) : header_.attribute_count;
  word_count_ = first_attribute + (header_.is_paired ? (attribute_count + 1) / 2 : attribute_count);
  require_words(words, word_count_);
  inputs_ = words.data() + first_input;
  attribute_words_ = words.first(word_count_).subspan(first_attribute);
}

Attributes EncodedNode::attributes() const {
  if (!header_.is_paired) return attribute_words_;
  Attributes all(header_.attribute_count);
  for (size_t i = 0; i < all.size(); ++i) all[i] = output_of(attribute_words_[i / 2] >> i % 2 * 32);
  return all;
}

size_t EncodedNode::output_count() const {
  return is_long() ? unpack_types(attributes()).size() : 1;
}

void EncodedNode::add_own_words(std::vector<int64_t>& words) const {
  words.insert(words.end(), {word_of(header_), std::ssize(attribute_words_)});
  words.insert(words.end(), attribute_words_.begin(), attribute_words_.end());
}

void EncodedNode::check(dims::Sizes* sizes) const {
  if (primitive() != Primitive::kCheckSize) return;
  auto requirement = unpack<attr::CheckSize>(attributes());
  dims::Sizes none;  // A body's symbols become numbers with those of the node that holds it.
  if (sizes != nullptr || !(dims::is_symbolic(requirement.a) || dims::is_symbolic(requirement.b))) {
    check_size(requirement, sizes != nullptr ? *sizes : none);
  }
}

Tensor EncodedNode::record(Tensors inputs, dims::Sizes* sizes) const {
  auto dtype = static_cast<DType>(header_.dtype);
  if (primitive() == Primitive::kElementwise) {
    return record_elementwise(header_.opcode, std::move(inputs), dtype, header_.is_weak);
  }
  Attributes words = attributes();
  for (int64_t& word : words) {
    if (sizes != nullptr && dims::is_symbolic(word)) word = sizes->resolve(word);
  }
  Tensor tensor;
  if (is_scalar() || primitive() == Primitive::kPlaceholder) {
    tensor =
        is_long() ? placeholder(unpack_types(words)) : placeholder(Type{dtype, std::move(words)});
  } else {
    tensor = tenon::record(primitive(), std::move(inputs), std::move(words));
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
