#include "compile/scalarize.h"

#include <algorithm>
#include <map>

#include "compile/layout.h"
#include "ops/shape.h"

namespace tenon {
namespace {

constexpr int64_t kMostElements = 8;

bool is_tiny(const Type& type) {
  int64_t count = element_count(type.shape);
  return count > 0 && count <= kMostElements && !is_complex(type.dtype);
}

// The elements that `x` picks from a list.
Tensors picked(const Operand& x, const Tensors& elements) {
  Tensors chosen;
  for (int64_t place : layout::places(x)) chosen.push_back(elements[place]);
  return chosen;
}

// A tensor that has been taken apart is stood for by the concatenation of its elements, which the
// compiler drops unless something needs the whole.
class Scalarizer {
 public:
  Tensors visit(const Node& node, Tensors inputs) {
    auto has_tiny_type = [](const Tensor& x) { return is_tiny(x.type()); };
    if (node.weak || node.output_count() > 1 || !is_tiny(node.type) ||
        !std::ranges::all_of(inputs, has_tiny_type)) {
      return record_again(node, std::move(inputs));
    }
    bool reads_parts =
        std::ranges::any_of(inputs, [&](auto& x) { return parts_.contains(&x.node()); });
    if (node.primitive == Primitive::kConcatenate) return {whole(node, concatenated(node, inputs))};
    if (node.primitive == Primitive::kPad) return {whole(node, padded(node, inputs))};
    if (node.primitive == Primitive::kElementwise) return {whole(node, mapped(node, inputs))};
    if (reads_parts && is_view(node.primitive)) {
      Tensors elements = elements_of(inputs[0]);
      if (node.primitive == Primitive::kReshape) return {whole(node, elements)};
      return {
          whole(node, picked(layout::view(layout::whole(0, inputs[0].type()), node), elements))};
    }
    return record_again(node, std::move(inputs));
  }

 private:
  Tensors elements_of(const Tensor& x) const {
    if (x.rank() == 0) return {x};
    if (auto found = parts_.find(&x.node()); found != parts_.end()) return found->second.elements;
    Tensors elements;
    Tensor flat = ops::flatten(x);
    for (int64_t i = 0; i < flat.shape()[0]; ++i) elements.push_back(ops::select(flat, 0, i));
    return elements;
  }

  Tensor whole(const Node& node, Tensors elements) {
    if (node.type.shape.empty()) return elements[0];
    Tensors rows;
    for (const Tensor& x : elements)
      rows.push_back(record(Primitive::kReshape, {x}, pack(attr::None{}, Shape{1})));
    Tensor flat =
        rows.size() == 1 ? rows[0] : record(Primitive::kConcatenate, rows, pack(attr::Along{0}));
    Tensor result = ops::reshape(flat, node.type.shape);
    parts_[&result.node()] = {result, std::move(elements)};
    return result;
  }

  Tensors mapped(const Node& node, TensorSpan inputs) const {
    std::vector<Tensors> operands(element_count(node.type.shape));
    for (const Tensor& x : inputs) {
      Tensors own =
          picked(layout::broadcast(layout::whole(0, x.type()), node.type.shape), elements_of(x));
      for (size_t i = 0; i < own.size(); ++i) operands[i].push_back(own[i]);
    }
    Tensors elements;
    for (Tensors& each : operands) elements.push_back(record_again(node, std::move(each))[0]);
    return elements;
  }

  Tensors concatenated(const Node& node, TensorSpan inputs) const {
    int64_t axis = node.get<attr::Along>().axis;
    int64_t rows = element_count(IntSpan(node.type.shape).first(axis));
    Tensors elements;
    for (int64_t row = 0; row < rows; ++row) {
      for (const Tensor& part : inputs) {
        Tensors own = elements_of(part);
        size_t width = own.size() / rows;
        elements.append(TensorSpan(own).subspan(row * width, width));
      }
    }
    return elements;
  }

  Tensors padded(const Node& node, TensorSpan inputs) const {
    auto [low, high, interior] = node.get<attr::Pad>();
    Strides strides = contiguous_strides(node.type.shape);
    const Shape& shape = inputs[0].shape();
    Tensors elements(element_count(node.type.shape), inputs[1]);
    Tensors own = elements_of(inputs[0]);
    for (int64_t i = 0; i < std::ssize(own); ++i) {
      int64_t place = 0;
      int64_t rest = i;
      for (size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
        place += (low[axis] + rest % shape[axis] * (interior[axis] + 1)) * strides[axis];
      }
      elements[place] = own[i];
    }
    return elements;
  }

  struct Parts {
    Tensor whole;  // Keeps the node's address from being reused.
    Tensors elements;
  };

  std::map<const Node*, Parts> parts_;
};

}  // namespace

// Work on whole vectors is quicker, unless something stacks their elements.
Tensors call_scalarized(const Function& body, TensorSpan arguments) {
  bool stacks = false;
  Tensors plain = body.interpret(arguments, [&](const Node& node, int32_t, Tensors inputs) {
    bool joins = node.primitive == Primitive::kConcatenate || node.primitive == Primitive::kPad;
    stacks |= joins && is_tiny(node.type);
    return record_again(node, std::move(inputs));
  });
  if (!stacks) return plain;
  Scalarizer scalarizer;
  return body.interpret(arguments, [&](const Node& node, int32_t, Tensors inputs) {
    return scalarizer.visit(node, std::move(inputs));
  });
}

}  // namespace tenon
