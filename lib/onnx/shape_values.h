// Exporters compute sizes with ordinary ops on small tensors. This follows such a computation on
// the host, as dimensions, so that it needs neither a kernel nor numbers for its symbols.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "graph/tensor.h"
#include "runtime/device.h"

namespace tenon::onnx {

// A tensor with more elements than this is data.
inline constexpr int64_t kMostShapeElements = 64;

bool is_small(const Type& type);

class ShapeValues {
 public:
  explicit ShapeValues(Device& device) : device_(device) {}

  // The elements of `x`, if they are whole numbers that follow from sizes and computed tensors.
  std::optional<Ints> of(const Tensor& x);
  // Drops what it has learnt, which holds on to nodes.
  void forget() { known_.clear(); }

  // What the answers so far take for granted, such as that a size fits an i32.
  std::vector<attr::CheckSize> assumptions;

 private:
  struct Elements {
    Ints values;
    Ints divisors = {};  // Of a float quotient, which only rounding can make whole.
  };
  struct Known {
    Tensor tensor;  // Keeps the node's address from being reused.
    std::optional<Elements> elements;
  };

  std::optional<Elements> evaluate(const Node& node, TensorSpan inputs);
  std::optional<Elements> computed(const Node& node) const;
  std::optional<Elements> elementwise(const Node& node, TensorSpan inputs);
  std::optional<Elements> rounded(const Node& node, const Elements& quotient);
  bool assume_at_most(int64_t a, int64_t b);
  bool assume_held(const Ints& values, DType dtype);
  const std::optional<Elements>& known(const Tensor& x) const {
    return known_.at(&x.node()).elements;
  }

  Device& device_;
  std::unordered_map<const Node*, Known> known_;
};

}  // namespace tenon::onnx
