#include "onnx/node.h"

#include <algorithm>
#include <bit>

#include "onnx/limits.h"
#include "onnx/proto.h"
#include "ops/elementwise.h"
#include "ops/random.h"
#include "ops/shape.h"
#include "runtime/host.h"

namespace tenon::onnx {
namespace {

// A number among the ids would pass for a symbol. As a size, an axis or a bound, any that is so far
// below 0 means the same.
Ints clear_of_ids(Ints numbers) {
  for (int64_t& number : numbers) {
    if (dims::is_symbolic(number)) number = dims::kFirstId - 1;
  }
  return numbers;
}

template <class List>
auto only_entry(const List& list, const std::string& what) {
  if (list.size() != 1)
    malformed(what, " has ", list.size(), " values of the right type, and not 1");
  return list[0];
}

}  // namespace

Tensor OnnxNode::key() const {
  Tensor key = ops::random_fold_in(recorder_.key, std::ranges::max(node_.outputs));
  return has("seed") ? ops::random_fold_in(key, std::bit_cast<int64_t>(real("seed"))) : key;
}

const Value& OnnxNode::value(size_t index) const {
  if (!has(index)) malformed("input ", index, " is missing");
  return recorder_.value(node_.inputs[index]);
}

const Tensor& OnnxNode::input(size_t index) const {
  if (!value(index).tensor) fail(Code::kTypeMismatch, "input ", index, " must be a tensor");
  return value(index).tensor;
}

const Tensor& OnnxNode::input(size_t index, size_t rank) const {
  if (input(index).rank() != rank) {
    fail(Code::kShapeMismatch, "input ", index, " must have rank ", rank);
  }
  return input(index);
}

Tensors OnnxNode::inputs(size_t first) const {
  Tensors all = {input(first)};
  for (size_t index = first + 1; index < input_count(); ++index) all.push_back(input(index));
  return all;
}

Tensor OnnxNode::scalar(size_t index) const { return ops::reshape(input(index), {}); }

const Tensors& OnnxNode::sequence(size_t index) const {
  if (!value(index).sequence) fail(Code::kTypeMismatch, "input ", index, " must be a sequence");
  return *value(index).sequence;
}

size_t OnnxNode::compute_list(size_t index) const {
  const Tensor& x = input(index);
  int64_t count = fixed(element_count(x.shape()));
  if (count > kMostNodes) {
    malformed("input ", index, " has ", count, " elements, and a list has at most ", kMostNodes);
  }
  recorder_.compute({&x, 1});
  return count;
}

Ints OnnxNode::dims(size_t index) const {
  const Tensor& x = input(index);
  if (std::optional<Ints> known = recorder_.try_dims(x)) return *known;
  Ints numbers(compute_list(index));
  Tensor whole = is_float(x.dtype()) ? ops::trunc(x) : x;
  to_host(recorder_.work(), whole, DType::kI64, numbers.data(), numbers.size() * sizeof(int64_t));
  return clear_of_ids(std::move(numbers));
}

int64_t OnnxNode::dim(size_t index) const {
  return only_entry(dims(index), concat("input ", index));
}

std::vector<double> OnnxNode::reals(size_t index) const {
  std::vector<double> reals(compute_list(index));
  to_host(recorder_.work(), input(index), DType::kF64, reals.data(), reals.size() * sizeof(double));
  return reals;
}

double OnnxNode::real(size_t index) const {
  return only_entry(reals(index), concat("input ", index));
}

const Work& OnnxNode::end_stage() const {
  Tensors given;
  for (size_t index = 0; index < input_count(); ++index) {
    if (has(index)) given.push_back(input(index));
  }
  recorder_.compute(given);
  return recorder_.work();
}

Tensors OnnxNode::prepared(const std::function<Tensors()>& make) const {
  auto& [mutex, tensors] = recorder_.prepared();
  std::lock_guard guard(mutex);
  auto found = tensors.find(node_.outputs[0]);
  return found != tensors.end() ? found->second
                                : tensors.emplace(node_.outputs[0], make()).first->second;
}

std::optional<double> OnnxNode::constant(size_t index) const {
  if (element_count(input(index).shape()) != 1 || !is_constant(index)) return std::nullopt;
  return real(index);
}

const Attribute* OnnxNode::find(std::string_view name) const {
  auto found = std::ranges::find(node_.attributes, name, &Attribute::name);
  return found != node_.attributes.end() ? &*found : nullptr;
}

const Attribute& OnnxNode::attribute(std::string_view name) const {
  if (!has(name)) malformed("the attribute ", name, " is missing");
  return *find(name);
}

int64_t OnnxNode::integer(std::string_view name, std::optional<int64_t> fallback) const {
  if (fallback && !has(name)) return *fallback;
  return only_entry(clear_of_ids(attribute(name).integers), concat("the attribute ", name));
}

int64_t OnnxNode::count(std::string_view name, std::optional<int64_t> fallback,
                        int64_t least) const {
  int64_t number = integer(name, fallback);
  if (number < least || number > INT32_MAX) {
    malformed(name, " is ", number, ", but must be from ", least, " to ", INT32_MAX);
  }
  return number;
}

double OnnxNode::real(std::string_view name, std::optional<double> fallback) const {
  if (fallback && !has(name)) return static_cast<float>(*fallback);
  const Attribute& given = attribute(name);
  if (given.integers.size() == 1) return static_cast<double>(given.integers[0]);
  return only_entry(given.reals, concat("the attribute ", name));
}

Ints OnnxNode::integers(std::string_view name, const Ints& fallback) const {
  return has(name) && !find(name)->integers.empty() ? clear_of_ids(find(name)->integers) : fallback;
}

std::string_view OnnxNode::choice(std::string_view name,
                                  std::initializer_list<std::string_view> options) const {
  std::string given =
      has(name) ? only_entry(find(name)->texts, concat("the attribute ", name)) : "";
  const auto* found = given.empty() ? options.begin() : std::ranges::find(options, given);
  if (found == options.end()) fail(Code::kUnsupported, "its ", name, " is ", in_quotes(given));
  return *found;
}

const Value& OnnxNode::tensor(std::string_view name) const {
  if (attribute(name).tensor == kAbsent) malformed("the attribute ", name, " must be a tensor");
  return recorder_.value(attribute(name).tensor);
}

const Graph& OnnxNode::graph(std::string_view name) const {
  if (attribute(name).graphs.empty()) malformed("the attribute ", name, " must be a graph");
  return attribute(name).graphs[0];
}

DType OnnxNode::dtype(std::string_view name, DType fallback) const {
  int64_t number = integer(name, 0);
  return number == 0 ? fallback : element_type(number).dtype;
}

int64_t OnnxNode::fixed(int64_t dim) {
  if (dims::is_symbolic(dim)) throw Undecided();
  return dim;
}

Ints OnnxNode::fixed(Ints dims) {
  if (is_symbolic(dims)) throw Undecided();
  return dims;
}

}  // namespace tenon::onnx
