// Sequences and optionals.
#include "onnx/limits.h"
#include "onnx/node.h"
#include "onnx/ops/families.h"
#include "onnx/ops/iterate.h"
#include "ops/assemble.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

// It may count from the end. `beyond` is 1 where the end itself is a place.
size_t position_in(const OnnxNode& node, size_t input, int64_t beyond) {
  int64_t count = std::ssize(node.sequence(0));
  int64_t given = node.has(input) ? node.number(input) : count + beyond - 1;
  if (given < -count || given >= count + beyond) {
    fail(Code::kIndexOutOfRange, "position ", given, " is out of range for ", count, " tensors");
  }
  return given < 0 ? given + count : given;
}

Results empty_sequence(const OnnxNode& /*node*/) { return Value::sequence_of({}); }
Results construct(const OnnxNode& node) { return Value::sequence_of(node.inputs()); }
Results sequence_length(const OnnxNode& node) { return Tensor(std::ssize(node.sequence(0))); }
Results element_at(const OnnxNode& node) { return node.sequence(0)[position_in(node, 1, 0)]; }

Results insert(const OnnxNode& node) {
  Tensors elements = node.sequence(0);
  elements.insert(position_in(node, 2, 1), node.input(1));
  return Value::sequence_of(std::move(elements));
}

Results erase(const OnnxNode& node) {
  Tensors elements = node.sequence(0);
  elements.erase(position_in(node, 1, 0));
  return Value::sequence_of(std::move(elements));
}

// One size is that of every part but the last. With no sizes, each part is one element.
Results split_to_sequence(const OnnxNode& node) {
  const Tensor& x = node.input(0);
  int64_t axis = normalize_axis(node.integer("axis", 0), x.rank());
  if (node.has(1) && node.input(1).rank() > 0)
    return Value::sequence_of(ops::split(x, node.dims(1), axis));
  int64_t size = node.has(1) ? node.number(1) : 1;
  if (size < 1) malformed("the size of a part is ", size);
  int64_t length = OnnxNode::fixed(x.shape()[axis]);
  if (length / size > kMostNodes) {
    fail(Code::kLimitExceeded, "parts of size ", size, " would be more than ", kMostNodes);
  }
  Ints sizes(length / size, size);
  if (length % size != 0) sizes.push_back(length % size);
  Tensors parts = ops::split(x, sizes, axis);
  for (Tensor& part : parts) {
    if (!node.has(1) && !node.flag("keepdims", true)) part = ops::squeeze(part, {axis});
  }
  return Value::sequence_of(std::move(parts));
}

Results concat_from_sequence(const OnnxNode& node) {
  return (node.flag("new_axis") ? ops::stack : ops::concatenate)(node.sequence(0),
                                                                 node.integer("axis"));
}

// The other inputs are sequences of the same length, or tensors that every call takes.
Results map_sequence(const OnnxNode& node) {
  const Graph& body = node.graph("body");
  size_t count = node.sequence(0).size();
  std::vector<Tensors> outputs(body.outputs.size());
  for (size_t i = 0; i < count; ++i) {
    Values inputs;
    for (size_t index = 0; index < node.input_count(); ++index) {
      const auto& sequence = node.value(index).sequence;
      if (sequence && sequence->size() != count)
        fail(Code::kShapeMismatch, "the sequences differ in length");
      inputs.push_back(sequence ? (*sequence)[i] : node.input(index));
    }
    Values results = record_iteration(node, body, inputs, static_cast<int64_t>(i));
    for (size_t j = 0; j < results.size(); ++j) outputs[j].push_back(tensor_of(results[j]));
  }
  Values sequences;
  for (Tensors& elements : outputs) sequences.push_back(Value::sequence_of(std::move(elements)));
  return sequences;
}

Results optional(const OnnxNode& node) { return node.has(0) ? node.value(0) : Value(); }

Results has_element(const OnnxNode& node) {
  return ops::cast(int{node.has(0) && bool{node.value(0)}}, DType::kBool);
}

Results get_element(const OnnxNode& node) {
  if (!node.value(0)) fail(Code::kInvalidArgument, "the optional is empty");
  return node.value(0);
}

constexpr Operator kSequences[] = {
    {"ConcatFromSequence", concat_from_sequence},
    {"Optional", optional},
    {"OptionalGetElement", get_element},
    {"OptionalHasElement", has_element},
    {"SequenceAt", element_at},
    {"SequenceConstruct", construct},
    {"SequenceEmpty", empty_sequence},
    {"SequenceErase", erase},
    {"SequenceInsert", insert},
    {"SequenceLength", sequence_length},
    {"SequenceMap", map_sequence},
    {"SplitToSequence", split_to_sequence},
};

}  // namespace

Family sequences_family() { return kSequences; }

}  // namespace tenon::onnx
