// A node as its operator sees it while it is recorded. Asking for what it lacks throws.
#pragma once

#include <initializer_list>

#include "onnx/recorder.h"

namespace tenon::onnx {

class OnnxNode {
 public:
  OnnxNode(Recorder& recorder, const GraphNode& node) : recorder_(recorder), node_(node) {}

  Recorder& recorder() const { return recorder_; }
  int64_t opset() const { return node_.opset; }
  Choices choices() const { return recorder_.choices; }
  // A random key of its own.
  Tensor key() const;

  size_t output_count() const { return node_.outputs.size(); }
  bool wants(size_t output) const {
    return output < output_count() && node_.outputs[output] != kAbsent;
  }

  // Inputs.
  size_t input_count() const { return node_.inputs.size(); }
  bool has(size_t input) const { return input < input_count() && node_.inputs[input] != kAbsent; }
  const Value& value(size_t index) const;
  const Tensor& input(size_t index) const;
  const Tensor& input(size_t index, size_t rank) const;
  Tensor optional(size_t index) const { return has(index) ? input(index) : Tensor(); }
  Tensors inputs(size_t first = 0) const;
  // An input that has one element, with rank 0.
  Tensor scalar(size_t index) const;
  Tensor optional_scalar(size_t index) const { return has(index) ? scalar(index) : Tensor(); }
  const Tensors& sequence(size_t index) const;

  // The elements of an input. These may end a stage, or throw Undecided. A `dim` may be symbolic,
  // and a `number` is not.
  Ints dims(size_t index) const;
  int64_t dim(size_t index) const;
  Ints numbers(size_t index) const { return fixed(dims(index)); }
  int64_t number(size_t index) const { return fixed(dim(index)); }
  std::vector<double> reals(size_t index) const;
  double real(size_t index) const;
  // Computes the inputs, for an op whose sizes come from them.
  const Work& end_stage() const;
  bool is_constant(size_t index) const {
    return has(index) && recorder_.is_constant(node_.inputs[index]);
  }
  // Calls `make` once in the model's life. It may read only inputs that are constant.
  Tensors prepared(const std::function<Tensors()>& make) const;
  // The value of an input that is one constant element.
  std::optional<double> constant(size_t index) const;

  // Attributes. One that has no fallback is required.
  bool has(std::string_view name) const { return find(name) != nullptr; }
  const Attribute& attribute(std::string_view name) const;
  int64_t integer(std::string_view name, std::optional<int64_t> fallback = {}) const;
  // One from `least` to 2^31 - 1.
  int64_t count(std::string_view name, std::optional<int64_t> fallback = {},
                int64_t least = 1) const;
  bool flag(std::string_view name, bool fallback = false) const {
    return integer(name, int64_t{fallback}) != 0;
  }
  double real(std::string_view name, std::optional<double> fallback = {}) const;
  Ints integers(std::string_view name, const Ints& fallback = {}) const;
  // One of `options`, and the first if it is absent.
  std::string_view choice(std::string_view name,
                          std::initializer_list<std::string_view> options) const;
  const Value& tensor(std::string_view name) const;
  const Graph& graph(std::string_view name) const;
  // The element type that it names.
  DType dtype(std::string_view name, DType fallback) const;
  // A list that later opsets moved from an attribute to an input. It is empty if both are absent.
  Ints list(std::string_view name, size_t input) const {
    return has(input) ? dims(input) : integers(name);
  }

  // These throw Undecided for what is symbolic.
  static int64_t fixed(int64_t dim);
  static Ints fixed(Ints dims);

 private:
  const Attribute* find(std::string_view name) const;
  // Computes an input that is to be read as a list, and gives its length.
  size_t compute_list(size_t index) const;

  Recorder& recorder_;
  const GraphNode& node_;
};

// For a node that breaks its operator's definition.
template <class... Parts>
[[noreturn]] void malformed(const Parts&... parts) {
  fail(Code::kFileError, parts...);
}

}  // namespace tenon::onnx
