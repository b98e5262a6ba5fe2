#include "compile/sample.h"

#include "base/heap.h"
#include "base/interner.h"

namespace tenon {
namespace {

// The simplifier looks at what an edit was made in, so an edit stands in only for its own kind.
bool is_plain_kernel(const Node& node, const Request& request, const Backend& backend) {
  return becomes_kernel(node, request, backend) && !has_traits(node.primitive, trait::kEditsInput);
}

// All that the readers of a plain kernel see of it.
void describe_kernel(const Node& node, Interner::Words& words) {
  words.assign({static_cast<int64_t>(node.primitive), node.weak});
  for (size_t i = 0; i < node.output_count(); ++i) {
    const auto& [dtype, shape] = node.type_of(i);
    words.insert(words.end(), {static_cast<int64_t>(dtype), std::ssize(shape)});
    words.insert(words.end(), shape.begin(), shape.end());
  }
}

}  // namespace

Sample::Sample(KeyView key, const Backend& backend)
    : request_(key), census_(take_census(request_, backend)) {
  Request request(request_, key);
  const std::set<int32_t> edited = census_.edited_inputs();
  std::vector<int32_t> firsts(request.node_count());  // Of each node's kind.
  std::vector<int32_t> stand_ins(request.node_count());
  Interner kinds;
  Interner kernels;
  Interner::Words words;
  for (int32_t number : census_.order()) {
    const EncodedNode encoded = request.encoded(number);
    // Such a permute may be merged with the convolution that it reads.
    bool looks_through =
        encoded.primitive() == Primitive::kPermute && census_.needs_row_major(number);
    words.assign({static_cast<int64_t>(encoded.input_count())});
    for (size_t i = 0; i < encoded.input_count(); ++i) {
      int64_t input = encoded.input(i);
      words.push_back(
          value_word((looks_through ? firsts : stand_ins)[node_of(input)], output_of(input)));
    }
    encoded.add_own_words(words);
    words.push_back(edited.contains(request.first_input(number)) ? number : kNone);
    census_.add_facts(number, words);
    firsts[number] = kinds.first(words, number);
    if (firsts[number] != number) {
      stand_ins[number] = stand_ins[firsts[number]];
      continue;
    }

    auto inputs = std::span(words).subspan(1, encoded.input_count());
    nodes_.push_back(number);
    inputs_.insert(inputs_.end(), inputs.begin(), inputs.end());
    const Node& node = request.make_over(number, inputs);
    stand_ins[number] = number;
    if (!is_plain_kernel(node, request, backend)) continue;
    describe_kernel(node, words);
    stand_ins[number] = kernels.first(words, number);
    if (stand_ins[number] != number) stand_ins_.push_back({number, stand_ins[number]});
  }
  for (const auto& [value, replaces] : request_.results) {
    results_.push_back({value_word(stand_ins[node_of(value)], output_of(value)), replaces});
  }
}

std::optional<Dataflow> Sample::simplify(KeyView key, const Backend& backend) const {
  Request request(request_, key);
  std::span<const int64_t> inputs = inputs_;
  for (int32_t number : nodes_) {
    size_t count = request.encoded(number).input_count();
    request.make_over(number, inputs.first(count));
    inputs = inputs.subspan(count);
  }
  Interner::Words own;
  Interner::Words other;
  auto describe = [&](int32_t number, Interner::Words& words) {
    const Node& node = request.make(number);
    describe_kernel(node, words);
    return is_plain_kernel(node, request, backend);
  };
  for (const auto& [kernel, earlier] : stand_ins_) {
    if (!describe(kernel, own) || !describe(earlier, other) || own != other) return std::nullopt;
  }
  Census census(request, census_);
  return simplify_some(request, census, backend, nodes_, results_);
}

size_t Sample::heap_bytes() const {
  return request_.heap_bytes() + census_.heap_bytes() + tenon::heap_bytes(nodes_) +
         tenon::heap_bytes(inputs_) + tenon::heap_bytes(results_) + tenon::heap_bytes(stand_ins_);
}

}  // namespace tenon
