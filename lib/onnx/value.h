// What flows between the nodes of an ONNX graph.
#pragma once

#include <memory>
#include <vector>

#include "onnx/element_types.h"

namespace tenon::onnx {

// What a real tensor was dequantised from. The scale and the zero point, which may be none, have
// rank 0, or else one entry for each index along `axis`.
struct Quantization {
  Tensor integers;
  Tensor scale;
  Tensor zero;
  int64_t axis;
};

// A tensor, a sequence of them, or neither: an optional that is empty.
struct Value {
  Value() = default;
  Value(Tensor own, const ElementType* type = nullptr) : tensor(std::move(own)), stated(type) {}
  static Value sequence_of(Tensors elements) {
    Value value;
    value.sequence = std::make_shared<const Tensors>(std::move(elements));
    return value;
  }

  explicit operator bool() const { return tensor || sequence; }
  const ElementType& type() const { return stated ? *stated : element_type(tensor.dtype()); }
  TensorSpan tensors() const {
    return sequence ? TensorSpan(*sequence) : TensorSpan(&tensor, tensor ? 1 : 0);
  }

  Tensor tensor;
  const ElementType* stated = nullptr;  // It matters if it is narrow.
  std::shared_ptr<const Tensors> sequence;
  std::shared_ptr<const Quantization> bytes;  // If it is those, dequantised.
};

using Values = std::vector<Value>;

// Thrown when recording needs a number that only a run has: a size, or a tensor's elements.
struct Undecided {};

}  // namespace tenon::onnx
