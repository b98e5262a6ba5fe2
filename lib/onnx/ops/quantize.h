// What the quantised operators share. A real value is (integer - zero point) * scale.
#pragma once

#include "onnx/node.h"

namespace tenon::onnx {

// The scale and the zero point broadcast to x, and the zero point may be none.
Value quantized(const Tensor& x, const Tensor& scale, const Tensor& zero, const ElementType& type,
                bool saturate = true);
// In the type that the scale is computed in.
Tensor dequantized(const Tensor& x, const Tensor& scale, const Tensor& zero);

// A zero point among a node's inputs. It is none if absent, or if it is signed, constant and 0.
Tensor zero_point(const OnnxNode& node, size_t index);

// To u8, by x's own range: the integers, the scale and the zero point.
Tensors quantized_dynamically(const Tensor& x);

// Each entry along `axis` repeated for a block, up to `size` in all.
Tensor over_blocks(const Tensor& parameters, int64_t axis, int64_t block, int64_t size);

}  // namespace tenon::onnx
